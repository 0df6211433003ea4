module github.com/vkpick/vkpick/examples/vkngwrapper

go 1.27.0

require (
	github.com/go-gl/mathgl v1.0.0
	github.com/vkngwrapper/core/v3 v3.1.9
	github.com/vkpick/vkpick v0.0.0
)

require (
	github.com/CannibalVox/cgoparam v1.1.1 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/pkg/errors v0.9.1 // indirect
	golang.org/x/image v0.48.0 // indirect
)

replace github.com/vkpick/vkpick => ../..
