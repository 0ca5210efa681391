name: release-notes
description: >-
  Drafts release notes from a git project's commits. Give it the project's name, and optionally a
  tag or a commit as "since". Without one it starts at the latest tag.

steps:
  - id: range
    type: exec
    config:
      project: '{{ input.project }}'
      env: { SINCE: '{{ input.since ?? "" }}' }
      command:
        - sh
        - -ec
        - |
          head=$(git rev-parse --verify --short HEAD)
          since=${SINCE:-$(git describe --tags --abbrev=0 2>/dev/null || true)}
          printf %s "${since:+$since..}$head"

  - id: commits
    type: exec
    config:
      project: '{{ input.project }}'
      command:
        - git
        - log
        - --no-merges
        - --no-show-signature
        - --reverse
        - --format=- %s (%h)
        - --end-of-options
        - '{{ range.stdout }}'
        - --

  - id: save
    type: exec
    config:
      stdin: |-
        # Changes in {{ range.stdout }}

        {{ commits.stdout || "Nothing has changed.\n" }}
      command: [tee, '{{ run.artifacts }}/release-notes.md']

claims:
  - text: Every commit of the release is in the notes
    checks:
      - type: exec
        config:
          project: '{{ subject.input.project }}'
          env: { NOTES: '{{ subject.artifacts }}/release-notes.md' }
          command:
            - sh
            - -ec
            - |
              range=$(sed -n '1s/^# Changes in //p' "$NOTES")
              made=$(git rev-list --count --no-merges --end-of-options "$range" --)
              listed=$(grep -c '^- ' "$NOTES" || true)
              echo "$listed of $made commits are listed"
              test "$listed" -eq "$made"

  - text: The notes make sense to someone who uses the project
    checks:
      - description: Read release-notes.md. Would a user of the project understand what changed?
