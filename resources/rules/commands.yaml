# A program that is absent, cannot start, or is called wrongly. See docs/rules.md for the format.

- id: command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: ["not found", "未找到命令", "找不到命令"]
  pattern: '^(?:\S{1,200}: )?(?:(?:eval|exec): )?(?:line \d+: |第 ?\d+ ?行[:：] ?|行 \d+: |\d+: )?(?:(?:eval|exec): )?(?P<key>[a-z_][\w.+-]{0,60})[:：] ?(?:command not found|未找到命令|找不到命令)\s*$|^\S{1,200}: (?:line )?\d+: (?:(?:eval|exec): )?(?P<key2>[a-z_][\w.+-]{0,60}): not found\s*$|^(?:\S{0,200}/)?(?:a|da)?sh: (?P<key3>[a-z_][\w.+-]{0,60}): not found\s*$'
  title: &missing-title {en: "`{key}` is not on the PATH", zh: "PATH 中没有 `{key}`"}
  advice: &missing-advice
    en: Run it through the project's environment or package runner, or use a tool that is installed.
    zh: 通过项目的虚拟环境或包运行器调用它，或改用已安装的工具。
  examples:
    match:
      - {command: pytest -q, output: "bash: line 1: pytest: command not found", exit_code: 127, key: pytest}
      - {command: npm test, output: "> shop@1.0.0 test\n> jest\n\nsh: 1: jest: not found", exit_code: 127, key: jest}
      - {command: rg todo, output: "bash: 行 1: rg: 未找到命令", exit_code: 127, key: rg}
      - {command: tree, output: "/bin/sh: tree: not found", exit_code: 127, key: tree}
    no_match:
      - {command: ./lookup bob, output: "lookup: bob: not found", exit_code: 1}
      - {command: grep -rn found docs, output: "docs/faq.md:3:If you see pytest: command not found, install it.", exit_code: 0}

- id: zsh-command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: ["command not found: ", "unknown command: "]
  pattern: '^\S{1,200} command not found: (?P<key>[a-z_][\w.+-]{0,60})\s*$|^fish: Unknown command: (?P<key2>[\w.+-]{1,60})'
  title: *missing-title
  advice: *missing-advice
  examples:
    match:
      - {command: python a.py, output: "zsh:1: command not found: python", exit_code: 127, key: python}
      - {command: pnpm i, output: "(eval):1: command not found: pnpm", exit_code: 127, key: pnpm}
    no_match:
      - {command: ./bot.py, output: "reply was command not found: help", exit_code: 1}

- id: launcher-program-missing
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: ["env: ", "make", "xargs: ", "sudo: ", "failed to run command", "spawn", "executable file not found", "pyenv: "]
  pattern: '^(?:/usr/bin/)?(?:env|xargs|g?make(?:\[\d+\])?|(?:timeout|nohup): failed to run command):? [''‘"]?(?P<key>[a-z][\w.+-]{0,60})[''’"]?: (?:No such file or directory|Command not found)|(?:^Error: spawn(?:Sync)? (?=\S+ ENOENT)|^error: Failed to spawn: `)(?P<key2>[a-z][\w.+-]{0,60})|exec: \\?"(?P<key3>[\w.+-]{1,60})\\?": executable file not found'
  unless: 'No rule to make target'
  title: *missing-title
  advice: *missing-advice
  examples:
    match:
      - {command: ./run.py, output: "/usr/bin/env: 'python': No such file or directory", exit_code: 127, key: python}
      - {command: make lint, output: "ruff check .\nmake: ruff: No such file or directory\nmake: *** [Makefile:2: lint] Error 127", exit_code: 2, key: ruff}
      - {command: node build.js, output: "Error: spawn protoc ENOENT", exit_code: 1, key: protoc}
      - {command: go generate, output: "main.go:2: running \"stringer\": exec: \"stringer\": executable file not found in $PATH", exit_code: 1, key: stringer}
    no_match:
      - {command: cat notes, output: "cat: notes: No such file or directory", exit_code: 1}

- id: not-executable
  class: runtime
  root_cause: permissions
  severity: 2
  priority: 2
  needles: ["permission denied", "权限不够"]
  pattern: '^(?:\S{0,200}sh: (?:line \d+: |行 \d+: |\d+: )?|g?make(?:\[\d+\])?: )(?:\.{1,2}/|(?=\w+/))(?:[\w.-]{1,60}/){0,8}(?P<key>[\w.-]{1,60}): (?:Permission denied|权限不够)|^(?:zsh|\(eval\)):(?:\d+:)? permission denied: \./(?:[\w.-]{1,60}/){0,8}(?P<key2>[\w.-]{1,60})'
  unless: '\.(?:txt|log|json|csv|ya?ml|conf): Permission denied'
  title: {en: "`{key}` is not executable", zh: "`{key}` 没有执行权限"}
  advice:
    en: Run it through its interpreter, or `chmod +x` it first.
    zh: 用对应的解释器运行它，或先执行 `chmod +x`。
  examples:
    match:
      - {command: ./gradlew test, output: "bash: line 1: ./gradlew: Permission denied", exit_code: 126, key: gradlew}
      - {command: ./bin/ci.sh, output: "zsh:1: permission denied: ./bin/ci.sh", exit_code: 126, key: ci.sh}
    no_match:
      - {command: echo a > /etc/motd, output: "bash: line 1: /etc/motd: Permission denied", exit_code: 1}
