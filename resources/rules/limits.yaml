# Time limits, memory, disk and hardware.

- id: foreground-server
  class: command
  root_cause: time-limit
  severity: 2
  priority: 3
  key: program
  needles:
    - timed out
    - still running after
    - exceeded the timeout
    - after exceeding timeout
    - no new output after
  pattern: |-
    ^timed out$|^\[(?:timed out|still running) after \d|^(?:Error: )?Command timed out|cancelled because it exceeded the timeout|terminated command after exceeding timeout|^\[The command has no new output after
  also: '^[^\n]{0,40}(?:Serving HTTP on|(?:listening|running|started|serving) (?:on|at) (?:port|http|localhost|[\d:])|Local: {1,6}http|Starting development server|(?:watching|waiting) for (?:file )?changes|Watch Usage|Press CTRL.C to)'
  title:
    en: "`{key}` starts a server or watcher that never exits"
    zh: "`{key}` 会启动不会退出的服务或监视进程"
  advice:
    en: Start it in the background with its output in a file, or use its run-once mode.
    zh: 在后台启动并把输出写入文件，或使用只运行一次的模式。
  remedies: ['argument \w*background']
  tell: advice
  examples:
    match:
      - command: python3 -m http.server
        output: "Serving HTTP on 127.0.0.1 port 8000 (http://127.0.0.1:8000/) ...\n[timed out after 60000ms]"
        timed_out: true
    no_match:
      - {command: pytest, output: "....\n[timed out after 60000ms]", timed_out: true}

- id: search-too-wide
  class: command
  root_cause: time-limit
  severity: 2
  priority: 2
  key: program
  needles:
    - timed out
    - still running after
    - exceeded the timeout
    - after exceeding timeout
    - no new output after
  pattern: |-
    ^timed out$|^\[(?:timed out|still running) after \d|^(?:Error: )?Command timed out|cancelled because it exceeded the timeout|terminated command after exceeding timeout|^\[The command has no new output after
  command: '(?:^|[;&] ?)(?:grep -\w{0,6}r|find [/~.]|(?:Get-ChildItem|gci|ls|dir) [^\n|]{0,200}-R)'
  title:
    en: A recursive `{key}` outlasts the time limit
    zh: 递归的 `{key}` 会超出时限
  advice:
    en: Search one folder, or use `git grep` or `rg`, which skip ignored folders.
    zh: 只搜索一个目录，或使用会跳过被忽略目录的 `git grep`、`rg`。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: grep -rn total ., output: Command timed out after 2m 0s, timed_out: true}
    no_match:
      - {command: make all, output: Command timed out after 2m 0s, timed_out: true}

- id: time-limit
  verdict: suspect
  class: command
  root_cause: time-limit
  severity: 2
  priority: -1
  key: file
  needles:
    - timed out
    - still running after
    - exceeded the timeout
    - after exceeding timeout
    - no new output after
  pattern: |-
    ^timed out$|^\[(?:timed out|still running) after \d|^(?:Error: )?Command timed out|cancelled because it exceeded the timeout|terminated command after exceeding timeout|^\[The command has no new output after
  title:
    en: "`{key}` can outlast the time limit"
    zh: "`{key}` 可能超出时限"
  advice:
    en: Run a smaller part, raise the call's timeout, or run it in the background.
    zh: 只运行一部分、调大本次调用的时限，或放到后台运行。
  remedies: ['argument \w*(?:timeout|background)']
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Give in AGENTS.md a way to run a part of `{key}`, and say how long the whole takes and that it belongs in the background."
      zh: "在 AGENTS.md 中给出只运行 `{key}` 一部分的方法，并写明完整运行需要多久、应放到后台。"
    verify:
      en: "The command that AGENTS.md gives ends within the harness's time limit."
      zh: "AGENTS.md 给出的命令能在智能体工具的时限内结束。"
  examples:
    match:
      - command: make all
        output: "[still running after 60000ms; moved to background job 3]"
        timed_out: true
    no_match:
      - {command: pytest, output: "E   TimeoutError: the lock timed out", exit_code: 1}

- id: out-of-memory
  verdict: suspect
  class: runtime
  root_cause: resource-limit
  severity: 2
  environmental: true
  priority: 1
  key: program
  needles: [killed, memoryerror, cannot allocate memory, sigkill]
  pattern: '^Killed\s*$|^\S{1,200}: line \d+: +\d+ Killed |Killed signal terminated program|^MemoryError\b|java\.lang\.OutOfMemoryError|(?:: |\] )Cannot allocate memory|\(signal: 9, SIGKILL'
  title:
    en: "`{key}` can run out of memory or be killed"
    zh: "`{key}` 可能内存不足或被终止"
  advice:
    en: Use fewer parallel jobs, or smaller batches.
    zh: 减少并行任务数，或减小批量。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: make -j, output: "c++: fatal error: Killed signal terminated program cc1plus", exit_code: 2}
    no_match:
      - {command: mutmut run, output: 12 mutants killed, exit_code: 0}

- id: disk-full
  class: runtime
  root_cause: resource-limit
  severity: 3
  environmental: true
  priority: 3
  needles: [no space left on device, disk quota exceeded, not enough space on the disk, 磁盘空间不足, 设备上没有空间]
  pattern: '(?:: |\] )(?:No space left on device|Disk quota exceeded|There is not enough space on the disk|磁盘空间不足|设备上没有空间)'
  title: {en: The disk is full, zh: 磁盘已满}
  advice:
    en: Find the full volume with `df -h`; move output or `TMPDIR` elsewhere, or tell the user.
    zh: 用 `df -h` 找到已满的卷；把输出或 `TMPDIR` 移到别处，或告诉用户。
  examples:
    match:
      - command: cp big.bin /tmp
        output: "cp: error writing '/tmp/big.bin': No space left on device"
        exit_code: 1
    no_match:
      - {command: git log --oneline, output: 1a2b3c4 Handle no space left on device, exit_code: 0}

- id: too-many-files
  class: runtime
  root_cause: resource-limit
  severity: 2
  environmental: true
  priority: 1
  needles: [too many open files, file watchers reached, inotify]
  pattern: '(?:: |\] )Too many open files|System limit for number of file watchers reached|\] inotify (?:watch|instance) limit reached'
  title: {en: The limit on open or watched files is reached, zh: 打开或监视的文件数达到上限}
  advice:
    en: Turn off watch mode, use fewer workers, or raise `ulimit -n` in the same call.
    zh: 关闭监视模式、减少并发，或在同一次调用中调大 `ulimit -n`。
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: npm test, output: "Error: EMFILE: too many open files, watch", exit_code: 1}
    no_match:
      - {command: pip install inotify, output: Successfully installed inotify-0.2, exit_code: 0}

- id: no-gpu
  class: runtime
  root_cause: missing-hardware
  severity: 3
  environmental: true
  priority: 3
  needles: [cuda, nvidia]
  pattern: '^\s{0,8}(?:E\s+)?[\w.]{0,60}(?:Error|Exception): .{0,120}(?:Torch not compiled with CUDA|Found no NVIDIA driver|No CUDA GPUs are available|torch\.cuda\.is_available\(\) is False|no CUDA-capable device|CUDA driver version is insufficient|CUDA_HOME environment variable is not set)|^NVIDIA-SMI has failed'
  title: {en: There is no usable GPU, zh: 没有可用的 GPU}
  advice:
    en: 'Run on the CPU: set the device to `cpu`, and load weights with `map_location="cpu"`.'
    zh: 改在 CPU 上运行：把设备设为 `cpu`，加载权重时用 `map_location="cpu"`。
  tell: advice
  examples:
    match:
      - command: python3 train.py
        output: "AssertionError: Torch not compiled with CUDA enabled"
        exit_code: 1
    no_match:
      - command: python3 train.py
        output: "UserWarning: CUDA initialization: Found no NVIDIA driver on your system."
        exit_code: 0

- id: half-precision-on-cpu
  class: runtime
  root_cause: missing-hardware
  severity: 2
  environmental: true
  priority: 2
  needles: [not implemented for 'half', can only be used on, doesn't support bf16]
  pattern: |-
    Error: .{0,120}(?:not implemented for 'Half'|can only be used on CUDA|doesn't support bf16)
  title: {en: Half precision needs a GPU, zh: 半精度运算需要 GPU}
  advice:
    en: Turn off fp16 and bf16, and use float32.
    zh: 关闭 fp16 和 bf16，改用 float32。
  tell: advice
  examples:
    match:
      - command: python3 train.py
        output: 'RuntimeError: "addmm_impl_cpu_" not implemented for ''Half'''
        exit_code: 1
    no_match:
      - {command: python3 a.py, output: "TypeError: the decorator can only be used on methods", exit_code: 1}

- id: gpu-memory
  class: runtime
  root_cause: resource-limit
  severity: 2
  environmental: true
  priority: 3
  needles: [out of memory]
  pattern: 'Error: (?:CUDA|MPS backend|HIP)(?: error:)? out of memory'
  title: {en: The GPU runs out of memory, zh: GPU 显存不足}
  advice: {en: Lower the batch size or the sequence length., zh: 减小批量或序列长度。}
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: python3 train.py
        output: "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
        exit_code: 1
    no_match:
      - {command: ./app, output: cache is out of memory slots, exit_code: 1}

- id: no-device
  class: runtime
  root_cause: missing-hardware
  severity: 2
  environmental: true
  priority: 1
  needles: [no devices/emulators, no connected devices, could not open port, /dev/kvm]
  pattern: '^(?:adb|error): no devices/emulators found|DeviceException: No connected devices|SerialException: .{0,20}could not open port|/dev/kvm is not found'
  title: {en: The device that this needs is not attached, zh: 所需的设备没有连接}
  advice:
    en: Run the tests that need no device, or ask the user to attach one.
    zh: 运行不需要设备的测试，或请用户连接设备。
  tell: advice
  examples:
    match:
      - {command: adb install app.apk, output: "adb: no devices/emulators found", exit_code: 1}
    no_match:
      - {command: adb devices, output: List of devices attached, exit_code: 0}
