version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      rules:
        shared-stands-alone:
          files: ["${base-path}/shared/**"]
          deny:
            - { pkg: shiwake/trainer, desc: shared imports nothing from the other trees }
            - { pkg: shiwake/wasm, desc: shared imports nothing from the other trees }
            - { pkg: shiwake/frontend, desc: shared imports nothing from the other trees }
        trainer-only-embeds:
          files: ["${base-path}/trainer/**"]
          deny:
            - { pkg: shiwake/wasm, desc: the trainer embeds what wasm builds }
            - { pkg: shiwake/frontend, desc: the trainer embeds what frontend builds }
        one-home-for-gotch:
          files: ["$all", "!${base-path}/trainer/torch/**"]
          deny:
            - { pkg: github.com/sugarme/gotch, desc: trainer/torch owns tensor lifetimes }

formatters:
  enable: [gofmt]
