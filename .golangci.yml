version: "2"
linters:
  enable: [depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's cases read best whole, and the kernels' generator mirrors its assembly.
      - {linters: [lll], path: '_test\.go|kernel/gen/'}
  settings:
    lll: {line-length: 120, tab-width: 4}
    depguard:
      rules:
        plugins:
          files: ["**/plugins/**", "**/examples/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal, desc: plugins import only framework}
        framework:
          files: ["**/framework/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/unshuffle/unshuffle/framework
            - github.com/unshuffle/unshuffle/internal/system
            - github.com/unshuffle/unshuffle/internal/wire
          deny:
            - {pkg: github.com/unshuffle/unshuffle, desc: framework imports only internal/wire and internal/system}
        internal:
          files: ["**/internal/**", "!**/plugins/**"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/plugins, desc: only cmd/compare names the built-in plugins}
            - {pkg: github.com/spf13, desc: only cmd/compare knows of flags}
        leaves:
          files: ["**/internal/wire/**", "**/internal/system/**", "**/internal/setting/**", "**/analysis/stats/**", "**/output/doc/**", "!$test"]
          list-mode: lax
          allow: [github.com/unshuffle/unshuffle/internal/suggest, github.com/unshuffle/unshuffle/internal/output/tex]
          deny:
            - {pkg: github.com/unshuffle/unshuffle, desc: this package knows nothing of the others}
        # Data flows one way, so no layer imports a later one.
        before-plugin:
          files: ["**/internal/data/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/plugin, desc: data comes before plugin}
        before-metric:
          files: ["**/internal/data/**", "**/internal/plugin/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/metric, desc: data and plugin come before metric}
            - {pkg: github.com/unshuffle/unshuffle/internal/study, desc: they take a study's values and not the study}
        before-record:
          files: ["**/internal/data/**", "**/internal/plugin/**", "**/internal/metric/**", "**/internal/study/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/record, desc: record comes later}
            - {pkg: github.com/unshuffle/unshuffle/internal/store, desc: store comes later}
            - {pkg: github.com/unshuffle/unshuffle/internal/runner, desc: runner comes later}
            - {pkg: github.com/unshuffle/unshuffle/internal/analysis, desc: analysis comes later}
        before-analysis:
          files: ["**/internal/record/**", "**/internal/store/**", "**/internal/runner/**", "**/internal/lineage/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/analysis, desc: analysis comes later}
        before-output:
          files: ["**/internal/**", "!**/internal/output/**", "!**/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/output, desc: only app calls on output}
        host:
          files: ["**/internal/plugin/host/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal/data/synth, desc: the host takes a problem from any source}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
