# The Go toolchain.

- id: go-module-not-here
  class: build
  root_cause: wrong-directory
  severity: 2
  priority: 2
  needles:
    - go.mod file not found
    - does not contain main module
    - cannot find main module
    - does not contain modules listed
  pattern: '(?:^go|\w): (?:go\.mod file not found|cannot find main module)|directory prefix \S+ does not contain (?:main module|modules listed)'
  title:
    en: Go commands have failed here in a folder outside any Go module
    zh: Go 命令曾在 Go 模块之外的目录中运行而失败
  advice:
    en: Change to the folder of go.mod in the same call, or use `go -C DIR`.
    zh: 在同一次调用中切换到 go.mod 所在目录，或使用 `go -C 目录`。
  remedies: [folder]
  examples:
    match:
      - command: go build ./...
        output: "pattern ./...: directory prefix . does not contain main module or its selected dependencies"
        exit_code: 1
    no_match:
      - {command: ./lint, output: the archive does not contain main module docs, exit_code: 1}

- id: go-modules-untidy
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [missing go.sum entry, no required module provides, updates to go.mod needed]
  pattern: ': (?:missing go\.sum entry|no required module provides package|updates to go\.mod needed)'
  title: {en: go.mod or go.sum lacks a dependency, zh: go.mod 或 go.sum 缺少依赖}
  advice: {en: Run `go mod tidy`., zh: 运行 `go mod tidy`。}
  remedies: [install]
  examples:
    match:
      - command: go build
        output: "m.go:1:21: missing go.sum entry for module providing package example.com/x (imported by shop); to add:"
        exit_code: 1
    no_match:
      - {command: git log --oneline, output: 1a2b3c4 Add missing go.sum entry, exit_code: 0}

- id: go-vendor-stale
  class: dependency
  root_cause: package-management
  severity: 2
  priority: 1
  needles: [inconsistent vendoring]
  pattern: '^go: inconsistent vendoring'
  title: {en: vendor/ is behind go.mod, zh: vendor/ 与 go.mod 不一致}
  advice:
    en: Run `go mod vendor`, or pass `-mod=mod`.
    zh: 运行 `go mod vendor`，或加上 `-mod=mod`。
  remedies: [option -mod=]
  tell: advice
  examples:
    match:
      - {command: go build, output: "go: inconsistent vendoring in /home/dev/shop:", exit_code: 1}
    no_match:
      - {command: git log --oneline, output: 1a2b3c4 Fix inconsistent vendoring, exit_code: 0}

- id: go-too-old
  class: build
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 1
  needles: [requires go >=, invalid go version, toolchain not available]
  pattern: '^go: .{0,200}(?:requires go >= |toolchain not available)|go\.mod:\d+: invalid go version'
  title: {en: The module needs a newer Go, zh: 该模块需要更新的 Go}
  advice: {en: Use the Go version that go.mod names., zh: 使用 go.mod 指定的 Go 版本。}
  tell: title
  examples:
    match:
      - command: go build
        output: "go: go.mod requires go >= 1.99 (running go 1.26.3; GOTOOLCHAIN=local)"
        exit_code: 1
    no_match:
      - {command: ./doctor, output: "note: the plugin requires go >= 1.21, found 1.26", exit_code: 0}

- id: go-build-tags
  class: build
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [build constraints exclude]
  pattern: 'build constraints exclude all Go files in'
  title:
    en: Some Go packages here build only with a tag, or for another system
    zh: 这里的某些 Go 包需要构建标签，或只能为其他系统构建
  advice:
    en: Pass the tag of its `//go:build` line with `-tags`.
    zh: 用 `-tags` 传入其 `//go:build` 行中的标签。
  remedies: [option -tags]
  examples:
    match:
      - command: go test ./e2e
        output: "package shop/e2e: build constraints exclude all Go files in /home/dev/shop/e2e"
        exit_code: 1
    no_match:
      - {command: go test ./..., output: "?   \tshop/docs\t[no test files]", exit_code: 0}

- id: go-needs-cgo
  class: build
  root_cause: build-setup
  severity: 2
  environmental: true
  priority: 1
  needles: [requires cgo]
  pattern: |-
    ^go: -\w+ requires cgo|compiled with 'CGO_ENABLED=0', [\w-]+ requires cgo
  title: {en: cgo is off, zh: cgo 未启用}
  advice:
    en: Set `CGO_ENABLED=1`, with a C compiler installed.
    zh: 安装 C 编译器，并设置 `CGO_ENABLED=1`。
  remedies: [variable CGO_ENABLED=]
  tell: advice
  examples:
    match:
      - command: go test -race ./...
        output: "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1"
        exit_code: 2
    no_match:
      - {command: go doc ./db, output: Package db requires cgo., exit_code: 0}

- id: go-package-path
  verdict: suspect
  class: build
  root_cause: command-usage
  severity: 1
  needles: [is not in std, is not in goroot, no go files in]
  pattern: '^package \S+ is not in (?:std|GOROOT)|^no Go files in '
  title:
    en: Go has found no package at a path that it was given
    zh: Go 在所给的路径下没有找到包
  advice:
    en: Start a folder with `./`, and use `./...` for all packages.
    zh: 目录要以 `./` 开头，所有包用 `./...`。
  examples:
    match:
      - {command: go test pkg/x, output: package pkg/x is not in std (/usr/local/go/src/pkg/x), exit_code: 1}
    no_match:
      - command: go build
        output: "m.go:3:8: package shop/crat is not in std (/usr/local/go/src/shop/crat)"
        exit_code: 1

- id: go-file-without-package
  verdict: suspect
  class: build
  root_cause: command-usage
  severity: 1
  needles: ['undefined: ']
  pattern: |-
    ^\S{1,200}\.go:\d+:\d+: undefined: 
  command: |-
    \bgo (?:run|build|test|vet) [^\n;&|]{0,200}\.go\b
  title:
    en: Go compiles only the files that are named
    zh: Go 只会编译命令中列出的文件
  advice:
    en: 'Name the package instead: `go run .`, `go test ./pkg -run Name`.'
    zh: 改为指定包：`go run .`、`go test ./pkg -run 名称`。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: go run main.go
        output: "# command-line-arguments\n./main.go:3:23: undefined: greeting"
        exit_code: 1
    no_match:
      - command: go build ./...
        output: './main.go:3:23: undefined: greeting'
        exit_code: 1
