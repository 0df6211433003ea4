# Each target first installs the system packages that it lacks.
# ARGS goes to the program: make bench ARGS=-h

LINT_VERSION := 2.15.0
LINT = $(firstword $(subst :, ,$(shell go env GOPATH)))/bin/golangci-lint

.PHONY: run test bench lint shaders check-shaders lib install check-lib wheel check-wheel bench-wheel check-module cross platforms dist

run:
	@scripts/install-packages.sh driver window
	@mkdir -p bin
	go run ./cmd/demo -fallback bin/demo.png $(ARGS)

test:
	@scripts/install-packages.sh driver window test c-users
	@scripts/test.sh

bench:
	@scripts/install-packages.sh driver
	CGO_ENABLED=0 go run ./cmd/bench $(ARGS)

lint:
	@scripts/install-packages.sh window headers
	@test "$$("$(LINT)" version --short 2>/dev/null)" = $(LINT_VERSION) || \
		GOBIN="$(dir $(LINT))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	go vet ./...
	"$(LINT)" run --allow-parallel-runners

shaders:
	@scripts/install-packages.sh shaders
	@scripts/shaders.sh build $(ARGS)

check-shaders:
	@scripts/install-packages.sh shaders
	@scripts/shaders.sh check $(ARGS)

lib:
	@scripts/install-packages.sh c
	scripts/lib.sh build

# PREFIX, LIBDIR and DESTDIR say where.
install:
	scripts/lib.sh install

check-lib:
	@scripts/install-packages.sh driver c c-users
	@scripts/check-lib.sh

wheel:
	@scripts/install-packages.sh c wheel
	@scripts/wheel.sh

check-wheel: wheel
	@scripts/install-packages.sh driver python-checks
	@scripts/check-wheel.sh test $(ARGS)

bench-wheel: wheel
	@scripts/install-packages.sh driver python-checks
	@scripts/check-wheel.sh bench $(ARGS)

check-module:
	@scripts/install-packages.sh driver
	@scripts/check-module.sh

cross:
	@for target in linux/amd64 linux/arm64 windows/amd64 darwin/arm64; do \
		echo "building for $$target without cgo"; \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build ./renderer ./cmd/pick ./cmd/bench ./cmd/demo/internal/surface || exit; \
	done

platforms:
	@scripts/platforms.sh $(ARGS)

dist:
	@scripts/install-packages.sh xz
	@scripts/dist.sh
