version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # No locale: the prose is British, and Vulkan's names are American.
    misspell: {}
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # The layers, from the top. Each lists what it may import of this module; tests may import more.
    # An entry covers all that starts with it. Within a layer, Go itself forbids a cycle.
    depguard:
      rules:
        programs:
          files: ["${base-path}/{capi,examples}/**", "${base-path}/*.go", "!$test"]
          list-mode: lax
          deny: &others
            - pkg: github.com/vkpick/vkpick/
              desc: imports point down the layers in .golangci.yml
          allow:
            - github.com/vkpick/vkpick/interact
            - github.com/vkpick/vkpick/internal/model/reclaim
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
            - github.com/vkpick/vkpick/vk
        commands:
          files: ["${base-path}/cmd/{bench,demo,pick}/**", "${base-path}/cmd/internal/{cli,job}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/cmd/
            - github.com/vkpick/vkpick/interact
            - github.com/vkpick/vkpick/internal/dev/reference
            - github.com/vkpick/vkpick/internal/dev/scenes
            - github.com/vkpick/vkpick/internal/device/gpu
            - github.com/vkpick/vkpick/internal/model/parallel
            - github.com/vkpick/vkpick/internal/model/pick
            - github.com/vkpick/vkpick/internal/model/spatial
            - github.com/vkpick/vkpick/internal/model/text
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
            - github.com/vkpick/vkpick/shaders
            - github.com/vkpick/vkpick/vk
        reference:
          files: ["${base-path}/internal/dev/{reference,scenes,solids}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/model/parallel
            - github.com/vkpick/vkpick/internal/model/spatial
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        library:
          files: ["${base-path}/{interact,pickpass,renderer,scene,shaders,vk}/**", "${base-path}/internal/**", "!${base-path}/internal/dev/**", "!$test"]
          deny:
            - pkg: github.com/vkpick/vkpick/internal/dev/
              desc: it is for tests and commands only
        scenes:
          files: ["${base-path}/{interact,scene}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/model/
            - github.com/vkpick/vkpick/scene
        pipeline:
          files: ["${base-path}/internal/pipeline/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/device/
            - github.com/vkpick/vkpick/internal/host/
            - github.com/vkpick/vkpick/internal/model/
            - github.com/vkpick/vkpick/internal/pipeline/
            - github.com/vkpick/vkpick/vk
        passes:
          files: ["${base-path}/internal/pipeline/**", "!${base-path}/internal/pipeline/{plan,runner}/**", "!$test"]
          deny:
            - pkg: github.com/vkpick/vkpick/internal/pipeline/plan
              desc: a pass reads no query, and submits nothing
            - pkg: github.com/vkpick/vkpick/internal/pipeline/runner
              desc: a pass reads no query, and submits nothing
        device:
          files: ["${base-path}/internal/device/**", "${base-path}/{shaders,vk}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/device/
            - github.com/vkpick/vkpick/internal/model/
            - github.com/vkpick/vkpick/shaders
            - github.com/vkpick/vkpick/vk
        host:
          files: ["${base-path}/internal/host/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/host/
            - github.com/vkpick/vkpick/internal/model/
        model:
          files: ["${base-path}/internal/model/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/model/
        windows:
          files: [$all, "!${base-path}/{cmd/demo,examples}/**"]
          deny:
            - pkg: github.com/go-gl/glfw
              desc: it needs cgo, and the library does not
        terminals:
          files: [$all, "!${base-path}/cmd/**"]
          deny:
            - pkg: github.com/schollz/progressbar
              desc: only commands write to a terminal

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
