# Plain work, which is never a lesson. A negative priority lets any trap in the same output win.

- id: test-assertion-failed
  verdict: ordinary
  class: command
  root_cause: command-execution
  severity: 1
  priority: -10
  needles: ["assert", "--- fail: ", "expect(", "expected:", "expectation"]
  pattern: '^(?:E\s+|\s{0,12})(?:[\w.]{0,60}\.)?Assertion(?:Failed)?Error\b|^E\s+assert |^FAILED \S+ - assert|^\s{0,12}--- FAIL: |^assertion (?:`.{1,40}` )?failed|^\s{0,12}(?:Error: )?expect\(received\)|expected: ?<.{0,200}> but was|: Assertion [`''].{1,200}'' failed|^\s{0,12}name: ''AssertionError'''
  title: {en: A test's assertion failed, zh: 测试断言失败}
  advice: {en: Correct the code or the test., zh: 修正代码或测试。}
  examples:
    match:
      - {command: pytest, output: ">       assert total() == 3\nE       assert 2 == 3\nFAILED test_a.py::test_total - assert 2 == 3", exit_code: 1}
      - {command: go test ./..., output: "--- FAIL: TestSum (0.00s)\n    sum_test.go:7: got 2\nFAIL", exit_code: 1}
      - {command: cargo test, output: "assertion `left == right` failed\n  left: 2\n right: 3", exit_code: 101}
    no_match:
      - {command: python3 train.py, output: "AssertionError: Torch not compiled with CUDA enabled", exit_code: 1}
  unless: 'Torch not compiled'

- id: edit-text-not-found
  verdict: ordinary
  class: tooling
  root_cause: tool-contract
  severity: 1
  tools: [any]
  needles: ["to replace not found", "old_string", "could not find the", "failed to find expected lines", "failed to find context", "did not appear verbatim", "occurrences found", "matches of the string", "multiple occurrences", "occurrences of the text"]
  pattern: 'String to replace not found|old_string (?:was )?not found|could not find the (?:string to replace|exact text)|Failed to find (?:expected lines|context)|did not appear verbatim|\b0 occurrences found|Found \d+ (?:matches of the string to replace|occurrences of the text)|old_string matched \d+ times|Multiple occurrences of old_str|old_string and new_string (?:are|must)'
  title: {en: An edit's old text did not match, zh: 编辑的原文不匹配}
  advice: {en: Read the file again and copy the text exactly., zh: 重新读取文件并准确复制原文。}
  examples:
    match:
      - {tool: edit, command: '{"file_path": "a.py"}', output: "<tool_use_error>String to replace not found in file.\nString: x = 1</tool_use_error>", is_error: true}
    no_match:
      - {tool: edit, command: '{"file_path": "a.py"}', output: "File has not been read yet. Read it first before writing to it.", is_error: true}
