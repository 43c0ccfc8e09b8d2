version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      rules:
        plugins:
          files: ["**/plugins/**", "**/examples/**", "!$test"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/internal, desc: plugins import only framework}
        host:
          files: ["**/internal/**"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle/plugins, desc: only cmd/compare names the built-in plugins}
        framework:
          files: ["**/framework/**", "!$test"]
          list-mode: lax
          allow: [github.com/unshuffle/unshuffle/internal/wire, github.com/unshuffle/unshuffle/framework]
          deny:
            - {pkg: github.com/unshuffle/unshuffle, desc: framework imports only internal/wire}
        wire:
          files: ["**/internal/wire/**"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle, desc: wire imports nothing of ours}
        stats:
          files: ["**/internal/analysis/stats/**"]
          deny:
            - {pkg: github.com/unshuffle/unshuffle, desc: stats knows nothing of estimators}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
