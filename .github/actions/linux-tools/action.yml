name: Linux tools
description: Installs what the wall and the tests need on an Ubuntu runner.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install --yes --no-install-recommends bubblewrap ripgrep xauth xvfb
        # Ubuntu denies user namespaces to both bubblewrap and Chromium's sandbox.
        sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
        echo "CHROMIUM=$(command -v google-chrome)" >> "$GITHUB_ENV"
