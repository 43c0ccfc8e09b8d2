# `goreleaser release --snapshot --clean` builds a release into dist/. It needs Go, and Python with hatchling.
version: 2
project_name: unshuffle

builds:
  - main: ./cmd/compare
    # This is where the R package has it.
    binary: inst/bin/compare
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    # Go itself records the commit.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s]
    hooks:
      post:
        - cmd: python -m hatchling build -t wheel -d ../../dist
          dir: clients/python
          env: &target ["GOOS={{ .Os }}", "GOARCH={{ .Arch }}"]
        - cmd: python -B clients/python/hatch_build.py dist/NOTICES_{{ .Os }}_{{ .Arch }}
          env: *target

archives:
  - id: program
    name_template: "unshuffle_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: unshuffle
    strip_binary_directory: true
    format_overrides: [{goos: windows, formats: [zip]}]
    files:
      - {src: "dist/NOTICES_{{ .Os }}_{{ .Arch }}", dst: NOTICES}
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - examples
      - benchmarks/**/*.yaml
      - benchmarks/leaderboard.md
  # With the program inside and no configure script, R installs this without Go or Rtools.
  - id: r
    name_template: "unshuffle-r_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: unshuffle
    files:
      - {src: "dist/NOTICES_{{ .Os }}_{{ .Arch }}", dst: inst/NOTICES}
      - {src: clients/r/DESCRIPTION, strip_parent: true}
      - {src: clients/r/NAMESPACE, strip_parent: true}
      - {src: clients/r/LICENSE, strip_parent: true}
      - {src: clients/r/R, dst: R}
      - {src: clients/r/man, dst: man}

checksum:
  name_template: checksums.txt
  extra_files: [{glob: dist/*.whl}]

changelog: {disable: true}
release: {disable: true}
