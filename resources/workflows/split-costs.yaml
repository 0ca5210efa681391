name: split-costs
description: >-
  Shares a trip's or a month's costs evenly, and says who pays whom. Give it costs such as
  "Ada 42.50 groceries; Ben 18 petrol; Cleo 0".

steps:
  # One cost to a line, or with ";" between them: a name, an amount, then any words.
  - id: totals
    type: exec
    config:
      stdin: '{{ input.costs ?? "" }}'
      command:
        - awk
        - |
          function refuse(why) { print why > "/dev/stderr"; refused = 1; exit 1 }
          {
            gsub(/\r/, "")
            count = split($0, costs, ";")
            for (i = 1; i <= count; i++) {
              if (split(costs[i], words, " ") == 0) continue
              if (words[2] !~ /^[0-9]+([.,][0-9][0-9]?)?$/)
                refuse("Write a name and an amount, such as Ada 42.50, not: " costs[i])

              who = tolower(words[1])
              if (!(who in cents)) { order[++people] = who; name[who] = words[1] }
              split(words[2], parts, /[.,]/)
              cents[who] += parts[1] * 100 + substr(parts[2] "00", 1, 2)
            }
          }
          END {
            if (refused) exit 1
            if (people < 2) refuse("Name at least two people. Someone who paid nothing has 0.")
            for (i = 1; i <= people; i++) printf "%s %.0f\n", name[order[i]], cents[order[i]]
          }

  - id: payments
    type: exec
    config:
      stdin: '{{ totals.stdout }}'
      env: { LC_ALL: C }
      command:
        - awk
        - |
          { name[NR] = $1; ahead[NR] = $2; total += $2; printf "%s paid %.2f\n", $1, $2 / 100 }
          END {
            # Cents that do not divide go to those who were named first.
            for (i = 1; i <= NR; i++) ahead[i] -= int(total / NR) + (i <= total % NR)
            print ""
            for (from = 1; from <= NR; from++)
              for (to = 1; to <= NR; to++) {
                sum = -ahead[from] < ahead[to] ? -ahead[from] : ahead[to]
                if (sum <= 0) continue
                ahead[from] += sum; ahead[to] -= sum; owing = 1
                printf "%s pays %s %.2f\n", name[from], name[to], sum / 100
              }
            if (!owing) print "Everyone is even."
          }

  - id: save
    type: exec
    config:
      stdin: '{{ payments.stdout }}'
      command: [tee, '{{ run.artifacts }}/who-pays-whom.txt']

claims:
  - text: It evens out what everyone spent, to the cent, or says why it cannot read the costs
    checks:
      - type: exec
        config:
          env: { LC_ALL: C, ERROR: '{{ subject.error.message ?? "" }}' }
          command:
            - awk
            - |
              BEGIN { if (ENVIRON["ERROR"] != "") exit }
              $2 == "paid" { spent[$1] += $3 }
              $2 == "pays" { spent[$1] += $4; spent[$3] -= $4 }
              END {
                if (ENVIRON["ERROR"] != "") {
                  print ENVIRON["ERROR"]
                  exit ENVIRON["ERROR"] !~ /Write a name|Name at least/
                }
                for (who in spent) {
                  if (!people++ || spent[who] < least) least = spent[who]
                  if (spent[who] > most) most = spent[who]
                }
                printf "%d people have each spent from %.2f to %.2f\n", people, least, most
                exit people < 2 || most - least > 0.015
              }
            - '{{ subject.artifacts }}/who-pays-whom.txt'

  - text: What each person paid matches the receipts
    checks:
      - description: Open who-pays-whom.txt. Does what each person paid match their receipts?
