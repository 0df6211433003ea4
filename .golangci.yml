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
    # An entry covers all that starts with it, unless it ends in $.
    depguard:
      rules:
        examples:
          <<: &layer
            list-mode: lax
            deny:
              - pkg: github.com/vkpick/vkpick/
                desc: imports point down the layers in .golangci.yml
          files: ["${base-path}/examples/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
            - github.com/vkpick/vkpick/vk
        c-library:
          <<: *layer
          files: ["${base-path}/capi/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        commands:
          <<: *layer
          files: ["${base-path}/cmd/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/cmd
            - github.com/vkpick/vkpick/interact
            - github.com/vkpick/vkpick/internal/baseline
            - github.com/vkpick/vkpick/internal/cli
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/job
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/reference
            - github.com/vkpick/vkpick/internal/scenes
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
            - github.com/vkpick/vkpick/shaders
            - github.com/vkpick/vkpick/vk
        command-support:
          <<: *layer
          files: ["${base-path}/internal/{cli,job,scenes}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        reference:
          <<: *layer
          files: ["${base-path}/internal/{reference,solids}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        baseline:
          <<: *layer
          files: ["${base-path}/internal/{baseline,steptest}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/aperture
            - github.com/vkpick/vkpick/internal/cull
            - github.com/vkpick/vkpick/internal/gpu
            - github.com/vkpick/vkpick/internal/plan
            - github.com/vkpick/vkpick/internal/residency
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/scene
        root:
          <<: *layer
          files: ["${base-path}/*.go", "!$test"]
          allow:
            - github.com/vkpick/vkpick/renderer
            - github.com/vkpick/vkpick/scene
        interact:
          <<: *layer
          files: ["${base-path}/interact/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/scene$
        renderer:
          <<: *layer
          files: ["${base-path}/renderer/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/aperture
            - github.com/vkpick/vkpick/internal/cull
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/plan
            - github.com/vkpick/vkpick/internal/reduce
            - github.com/vkpick/vkpick/internal/resolve
            - github.com/vkpick/vkpick/internal/runner
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/world
            - github.com/vkpick/vkpick/pickpass
            - github.com/vkpick/vkpick/scene
        pickpass:
          <<: *layer
          files: ["${base-path}/pickpass/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/cull
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/idpass
            - github.com/vkpick/vkpick/internal/itemset
            - github.com/vkpick/vkpick/internal/outline
            - github.com/vkpick/vkpick/internal/plan
            - github.com/vkpick/vkpick/internal/resolve
            - github.com/vkpick/vkpick/internal/runner
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/scene$
            - github.com/vkpick/vkpick/vk
        runner:
          <<: *layer
          files: ["${base-path}/internal/runner/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/aperture
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/plan
            - github.com/vkpick/vkpick/internal/residency
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/vk
        plan:
          <<: *layer
          files: ["${base-path}/internal/plan/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/aperture
            - github.com/vkpick/vkpick/internal/cull
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/idpass
            - github.com/vkpick/vkpick/internal/outline
            - github.com/vkpick/vkpick/internal/reduce
            - github.com/vkpick/vkpick/internal/residency
            - github.com/vkpick/vkpick/internal/resolve
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/through
            - github.com/vkpick/vkpick/internal/visibility
            - github.com/vkpick/vkpick/vk
        steps:
          <<: *layer
          files: ["${base-path}/internal/{cull,idpass,outline,reduce,resolve,through,world}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/aperture
            - github.com/vkpick/vkpick/internal/cull
            - github.com/vkpick/vkpick/internal/feature
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/itemset
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/reduce
            - github.com/vkpick/vkpick/internal/residency
            - github.com/vkpick/vkpick/internal/resolve
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/visibility
        below-the-steps:
          <<: *layer
          files: ["${base-path}/internal/{aperture,residency,visibility}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/residency
            - github.com/vkpick/vkpick/internal/script
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/vk
        scene-descriptions:
          <<: *layer
          files: ["${base-path}/scene/{displaylist,load,query}/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/internal/text
            - github.com/vkpick/vkpick/scene
        scene:
          <<: *layer
          files: ["${base-path}/scene/*.go", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/feature
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/itemset
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/stage
            - github.com/vkpick/vkpick/scene/control
        sets:
          <<: *layer
          files: ["${base-path}/internal/itemset/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/stage
        stage:
          <<: *layer
          files: ["${base-path}/internal/stage/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/geom
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/spatial
        geometry:
          <<: *layer
          files: ["${base-path}/internal/{feature,geom,parallel,section,spatial,text,topology}/**", "${base-path}/scene/control/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/feature
            - github.com/vkpick/vkpick/internal/parallel
            - github.com/vkpick/vkpick/internal/section
            - github.com/vkpick/vkpick/internal/spatial
            - github.com/vkpick/vkpick/internal/topology
        device:
          <<: *layer
          files: ["${base-path}/internal/{gpu,gputest,script}/**", "${base-path}/shaders/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/ffi
            - github.com/vkpick/vkpick/internal/gpu$
            - github.com/vkpick/vkpick/shaders
            - github.com/vkpick/vkpick/vk
        bindings:
          <<: *layer
          files: ["${base-path}/internal/{ffi,vkgen}/**", "${base-path}/vk/**", "!$test"]
          allow:
            - github.com/vkpick/vkpick/internal/ffi
        windows:
          files: [$all, "!${base-path}/{cmd/demo,examples}/**"]
          deny:
            - pkg: github.com/go-gl/glfw
              desc: it needs cgo, and the library does not
        terminals:
          files: [$all, "!${base-path}/{cmd,internal/cli}/**"]
          deny:
            - pkg: github.com/schollz/progressbar
              desc: only commands write to a terminal

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
