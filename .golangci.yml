version: "2"

issues:
  max-same-issues: 0
  uniq-by-line: false

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, misspell, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: ^trainer/torch/, linters: [forbidigo] }
  settings:
    # Linters see cgo's output, which has these names in place of `import "C"`.
    forbidigo:
      forbid: [{ pattern: "^_C[a-z]+_", msg: only trainer/torch uses cgo }]
    revive:
      rules:
        - name: package-comments

    # The layers of docs/architecture.md. A name matches every import that starts with it, or with $ only itself.
    # In a lax rule, the longer of an allowed and a denied name wins.
    depguard:
      rules:
        # Between the trees.
        shared:
          list-mode: lax
          files: ["${base-path}/shared/**"]
          allow: [shiwake/shared/]
          deny: [{ pkg: shiwake/, desc: shared imports nothing from the other trees }]
        weights:
          list-mode: lax
          files: ["${base-path}/weights/**"]
          allow: [shiwake/shared/, shiwake/weights]
          deny: [{ pkg: shiwake/, desc: weights stands on shared alone }]
        wasm:
          list-mode: lax
          files: ["${base-path}/wasm/**"]
          allow: [shiwake/shared/, shiwake/wasm/]
          deny: [{ pkg: shiwake/, desc: wasm stands on shared alone }]
        frontend:
          list-mode: lax
          files: ["${base-path}/frontend/**"]
          allow: [shiwake/shared/, shiwake/frontend/]
          deny: [{ pkg: shiwake/, desc: frontend stands on shared alone }]
        trainer:
          list-mode: lax
          files: ["${base-path}/trainer/**"]
          allow: [shiwake/shared/, shiwake/trainer/, shiwake/weights]
          deny: [{ pkg: shiwake/, desc: the trainer only embeds what wasm and frontend build }]
        bench:
          files: [$all, "!${base-path}/bench/**"]
          deny: [{ pkg: shiwake/bench, desc: nothing imports a benchmark }]

        # Within shared. A new package counts as part of the engine until it is listed here.
        engine:
          list-mode: lax
          files:
            - "${base-path}/shared/**"
            - "${base-path}/wasm/engine/**"
            - "!${base-path}/shared/{adapt,api,ipadic,labelled,metrics,refit,seen,sheet,table}/**"
            - "!$test"
          allow: [github.com/cespare/xxhash, github.com/rivo/uniseg, github.com/sugarme/tokenizer/spm]
          deny:
            - { pkg: net, desc: the engine has no network }
            - { pkg: github.com/, desc: "every user downloads the engine, so each library is allowed by name" }
            - { pkg: gonum.org/, desc: the engine fits nothing }
            - { pkg: shiwake/shared/adapt, desc: &above the engine is the lowest layer }
            - { pkg: shiwake/shared/api, desc: *above }
            - { pkg: shiwake/shared/labelled, desc: *above }
            - { pkg: shiwake/shared/metrics, desc: *above }
            - { pkg: shiwake/shared/refit, desc: *above }
            - { pkg: shiwake/shared/seen, desc: *above }
            - { pkg: shiwake/shared/sheet, desc: *above }
            - { pkg: shiwake/shared/table, desc: *above }
        kagome:
          files:
            - "${base-path}/{shared,wasm,frontend}/**"
            - "!${base-path}/shared/token/{hf_japanese,mecab_write}.go"
            - "!$test"
          deny: [{ pkg: shiwake/shared/ipadic, desc: "it links kagome, so only files that the build tag engine leaves out may import it" }]
        without-spreadsheets:
          files:
            - "${base-path}/{shared,wasm,frontend}/**"
            - "!${base-path}/{shared/table,shared/sheet,frontend/batch,frontend/test}/**"
            - "!$test"
          deny:
            - { pkg: shiwake/shared/table, desc: &sheets the page fetches the spreadsheet code apart and the worker has none }
            - { pkg: shiwake/shared/sheet, desc: *sheets }
            - { pkg: shiwake/frontend/batch$, desc: *sheets }
            - { pkg: github.com/xuri/excelize, desc: *sheets }

        # Within the trainer.
        gotch:
          files: [$all, "!${base-path}/trainer/torch/**"]
          deny: [{ pkg: github.com/sugarme/gotch, desc: trainer/torch owns tensor lifetimes }]
        without-libtorch:
          files: ["${base-path}/trainer/**", "!${base-path}/trainer/{helper,loop,network,objective,smoothing,torch}/**"]
          deny:
            - { pkg: shiwake/trainer/loop, desc: &libtorch bin/trainer must not link libtorch }
            - { pkg: shiwake/trainer/network, desc: *libtorch }
            - { pkg: shiwake/trainer/objective, desc: *libtorch }
            - { pkg: shiwake/trainer/smoothing, desc: *libtorch }
            - { pkg: shiwake/trainer/torch, desc: *libtorch }
        helper:
          list-mode: lax
          files: ["${base-path}/trainer/{compress,helper,job,loop,network,objective,output,smoothing,torch,weights}/**", "!$test"]
          allow:
            - shiwake/trainer/compress
            - shiwake/trainer/job
            - shiwake/trainer/loop
            - shiwake/trainer/network
            - shiwake/trainer/objective
            - shiwake/trainer/output
            - shiwake/trainer/smoothing
            - shiwake/trainer/torch
            - shiwake/trainer/weights
          deny: [{ pkg: shiwake/trainer/, desc: the helper knows only the job that it is given }]
        steps:
          files: ["${base-path}/trainer/*/**", "!${base-path}/trainer/{cli,train}/**"]
          deny:
            - { pkg: shiwake/trainer/cli, desc: the command line is the top layer }
            - { pkg: shiwake/trainer/train$, desc: train calls the steps and not the reverse }

        # Within the page.
        page-logic:
          files: ["${base-path}/frontend/{app,batch,confirmed,report}/**", "!${base-path}/frontend/batch/worker/**"]
          deny:
            - { pkg: syscall/js, desc: &logic the page's logic is tested without a browser }
            - { pkg: github.com/vugu, desc: *logic }
            - { pkg: shiwake/frontend/ui, desc: *logic }
            - { pkg: shiwake/frontend/browser, desc: *logic }

formatters:
  enable: [gofmt]
