# Cargo and rustc.

- id: cargo-project-not-here
  class: build
  root_cause: wrong-directory
  severity: 2
  needles: [could not find `cargo.toml`]
  pattern: '^error: could not find `Cargo\.toml` in'
  title:
    en: Cargo has failed here in a folder with no Cargo.toml
    zh: Cargo 曾在没有 Cargo.toml 的目录中运行而失败
  advice:
    en: Change to the crate's folder in the same call, or pass `--manifest-path`.
    zh: 在同一次调用中切换到 crate 目录，或加上 `--manifest-path`。
  remedies: [folder]
  examples:
    match:
      - command: cargo build
        output: "error: could not find `Cargo.toml` in `/home/dev/shop` or any parent directory"
        exit_code: 101
    no_match:
      - command: cargo build
        output: "error[E0433]: failed to resolve: could not find `cart` in the crate root"
        exit_code: 101

- id: cargo-which-binary
  class: build
  root_cause: command-usage
  severity: 1
  needles: [could not determine which binary, a bin target must be available]
  pattern: '^error: (?:`cargo run` could not determine which binary|a bin target must be available)'
  title: {en: Cargo must be told which target to use, zh: 需要告诉 Cargo 使用哪个目标}
  advice:
    en: Name it with `--bin NAME` or `-p PACKAGE`.
    zh: 用 `--bin 名称` 或 `-p 包名` 指定。
  remedies: ['option --bin |-p ']
  tell: advice
  examples:
    match:
      - command: cargo run
        output: "error: `cargo run` could not determine which binary to run. Use the `--bin` option to specify a binary, or the `default-run` manifest key."
        exit_code: 101
    no_match:
      - {command: ./pick, output: could not determine which binary to patch, exit_code: 1}

- id: cargo-no-library
  class: build
  root_cause: command-usage
  severity: 2
  priority: 1
  needles: [no library targets]
  pattern: '^error: no library targets found in package `(?P<key>[\w-]+)'
  title: {en: "The package `{key}` has no library, so `--lib` fails", zh: "包 `{key}` 没有库目标，因此 `--lib` 会失败"}
  advice: {en: Use `--bins` or `--bin NAME` instead., zh: 改用 `--bins` 或 `--bin 名称`。}
  remedies: [drop, option --bin]
  tell: advice
  examples:
    match:
      - {command: cargo test --lib, output: "error: no library targets found in package `shop`", exit_code: 101, key: shop}
    no_match:
      - {command: cargo run, output: "error: a bin target must be available for `cargo run`", exit_code: 101}

- id: cargo-wrong-name
  verdict: suspect
  class: build
  root_cause: command-usage
  severity: 1
  needles: [did not match any packages, does not contain this feature, target named]
  pattern: |-
    ^error: (?:package ID specification `(?P<key>[\w-]+)|the package '[\w-]+' does not contain this feature: (?P<key2>[\w-]+)|no (?:test|bin|example|bench) target named `(?P<key3>[\w-]+))
  title:
    en: Cargo has found no package, feature or target `{key}`
    zh: Cargo 没有找到名为 `{key}` 的包、特性或目标
  advice:
    en: Take the name from Cargo.toml; it can differ from the folder's.
    zh: 以 Cargo.toml 中的名称为准；它可能与目录名不同。
  examples:
    match:
      - command: cargo test -p core
        output: "error: package ID specification `core` did not match any packages"
        exit_code: 101
        key: core
    no_match:
      - {command: apt list zork, output: zork did not match any packages, exit_code: 1}

- id: cargo-feature-needed
  class: build
  root_cause: project-convention
  severity: 2
  needles: [requires the features]
  pattern: '^error: target `[\w-]+` in package `[\w-]+` requires the features: `(?P<key>[\w-]+)'
  title: {en: "The target needs the feature `{key}`", zh: "该目标需要启用 `{key}` 特性"}
  advice: {en: Pass it with `--features`., zh: 用 `--features` 启用它。}
  remedies: [option --features|--all-features]
  tell: advice
  examples:
    match:
      - command: cargo run --bin admin
        output: "error: target `admin` in package `shop` requires the features: `cli`"
        exit_code: 101
        key: cli
    no_match:
      - {command: ./plan, output: the plan requires the features below, exit_code: 1}

- id: cargo-test-one-filter
  class: command
  root_cause: command-usage
  severity: 1
  priority: 1
  needles: [unexpected argument]
  pattern: |-
    ^error: unexpected argument '[^']{1,200}' found
  also: '^Usage: cargo(?:\.exe)? test'
  title:
    en: "`cargo test` takes one filter, and the tests' own options after `--`"
    zh: "`cargo test` 只接受一个过滤词，测试自身的选项要放在 `--` 之后"
  advice:
    en: Write `cargo test -- name1 name2 --nocapture`.
    zh: 写成 `cargo test -- name1 name2 --nocapture`。
  tell: advice
  examples:
    match:
      - command: cargo test add remove
        output: "error: unexpected argument 'remove' found\n\nUsage: cargo test [OPTIONS] [TESTNAME] [-- [ARGS]...]"
        exit_code: 1
    no_match:
      - command: cargo run -- x
        output: "error: unexpected argument 'x' found\n\nUsage: shop [OPTIONS]"
        exit_code: 2

- id: rust-toolchain-too-old
  class: build
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 1
  needles:
    - requires rustc
    - is not supported by the following
    - feature `edition
    - lock file version
    - e0554
    - only accepted on the nightly
  pattern: '^error: rustc [\d.]+ is not supported by|cannot be built because it requires rustc|^\s{0,4}feature `edition\d+` is required|lock file version \d+ requires|^error\[E0554\]|^error: the .{1,40} is only accepted on the nightly'
  title:
    en: The project needs a newer or nightly Rust
    zh: 项目需要更新的或 nightly 版的 Rust
  advice:
    en: Select the toolchain with `cargo +VERSION`; `rustup toolchain list` shows what is installed.
    zh: 用 `cargo +版本` 选择工具链；`rustup toolchain list` 可列出已安装的版本。
  tell: title
  examples:
    match:
      - command: cargo build
        output: "error: rustc 1.95.0 is not supported by the following package:\n  a@0.1.0 requires rustc 1.200"
        exit_code: 101
      - command: cargo build
        output: "error[E0554]: `#![feature]` may not be used on the stable release channel"
        exit_code: 101
    no_match:
      - command: cargo update
        output: "    Adding time v0.3.1 (available: v0.3.9, requires Rust 1.99)"
        exit_code: 0

- id: rustup-component-missing
  class: build
  root_cause: missing-dependency
  severity: 2
  environmental: true
  priority: 2
  needles: [target may not be installed, is not installed for the toolchain]
  pattern: |-
    the `(?P<key>[\w.-]+)` target may not be installed|^error: '(?P<key2>[\w.-]+)' is not installed for the toolchain
  title: {en: "Rust's `{key}` is not installed", zh: "Rust 的 `{key}` 未安装"}
  advice:
    en: Add it with `rustup target add` or `rustup component add`.
    zh: 用 `rustup target add` 或 `rustup component add` 安装。
  remedies: [install]
  tell: title
  examples:
    match:
      - command: cargo build --target wasm32-wasip1
        output: "error[E0463]: can't find crate for `std`\n  = note: the `wasm32-wasip1` target may not be installed"
        exit_code: 101
        key: wasm32-wasip1
    no_match:
      - {command: cargo build, output: "error[E0463]: can't find crate for `serde`", exit_code: 101}
