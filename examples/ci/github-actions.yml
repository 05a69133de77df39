# Save as .github/workflows/twinbeam.yml, and set the repository variable TWINBEAM_REPOSITORY to the
# git URL that you took twinbeam from.
name: twinbeam
on: [push, pull_request]

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      # Check out a fixed commit here: another version of twinbeam may generate other inputs.
      - run: git clone --depth 1 "$TWINBEAM_REPOSITORY" /opt/twinbeam
        env:
          TWINBEAM_REPOSITORY: ${{ vars.TWINBEAM_REPOSITORY }}
      - run: /opt/twinbeam/scripts/run gate engine.c --known known --junit gate.xml
      # The findings, with their pictures and the cases that the printed commands name.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: twinbeam-findings
          path: |
            gate.xml
            twinbeam-out
