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
            - github.com/vkpick/vkpick/internal/gpu
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/text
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
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        library:
          files: ["${base-path}/{interact,pickpass,renderer,scene,shaders,vk}/**", "${base-path}/internal/**", "!${base-path}/internal/dev/**", "!$test"]
          deny:
            - pkg: github.com/vkpick/vkpick/internal/dev/
              desc: it is for tests and commands only
        core:
          files: ["${base-path}/internal/**", "!${base-path}/internal/dev/**", "!$test"]
          deny:
            - pkg: github.com/vkpick/vkpick/interact
              desc: the core lies below the public packages
            - pkg: github.com/vkpick/vkpick/pickpass
              desc: the core lies below the public packages
            - pkg: github.com/vkpick/vkpick/renderer
              desc: the core lies below the public packages
            - pkg: github.com/vkpick/vkpick/scene
              desc: the core lies below the public packages
        steps:
          files: ["${base-path}/internal/{aperture,cull,idpass,outline,reduce,residency,resolve,through,visibility,world}/**", "!$test"]
          deny:
            - pkg: github.com/vkpick/vkpick/internal/plan
              desc: a step reads no query, and submits nothing
            - pkg: github.com/vkpick/vkpick/internal/runner
              desc: a step reads no query, and submits nothing
        scenes:
          files: ["${base-path}/{interact,scene}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/feature
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/itemset
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/section
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/internal/topology
            - github.com/vkpick/vkpick/scene
        geometry:
          files: ["${base-path}/internal/{feature,geom,itemset,parallel,section,spatial,stage,text,topology}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/feature
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/itemset
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/section
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/internal/topology
        device:
          files: ["${base-path}/internal/{ffi,gpu,script}/**", "${base-path}/{shaders,vk}/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/vkpick/vkpick/internal/ffi
            - github.com/vkpick/vkpick/internal/gpu
            - github.com/vkpick/vkpick/shaders
            - github.com/vkpick/vkpick/vk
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
