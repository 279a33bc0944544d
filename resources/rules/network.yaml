# Connections, certificates and credentials.

- id: network-unreachable
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 2
  needles:
    - could not resolve host
    - name resolution
    - name or service not known
    - enotfound
    - eai_again
    - network is unreachable
    - no such host
    - nodename nor servname
    - unable to resolve host
    - getaddrinfo failed
    - unknownhostexception
    - temporary failure resolving
  pattern: 'Could not resolve host(?:name)?:? |Temporary failure (?:in name resolution|resolving)|Name or service not known|getaddrinfo (?:ENOTFOUND|EAI_AGAIN|failed)|(?:\] |: )Network is unreachable|dial tcp: lookup .{1,200}no such host|nodename nor servname provided|^wget: unable to resolve host|java\.net\.UnknownHostException'
  unless: '^Successfully installed'
  title:
    en: Outside hosts cannot always be reached from here
    zh: 从这里并不总能访问外部主机
  advice:
    en: Work from what is installed or cached (`--offline`), or ask the user for network access.
    zh: 使用已安装或已缓存的内容（`--offline`），或向用户申请网络访问。
  remedies: [option --offline]
  tell: title
  tell_after: 2
  examples:
    match:
      - command: curl -sS https://example.com
        output: "curl: (6) Could not resolve host: example.com"
        exit_code: 6
    no_match:
      - {command: sudo ls, output: "sudo: unable to resolve host devbox", exit_code: 0}

- id: network-reset
  verdict: suspect
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 1
  needles:
    - reset
    - etimedout
    - timed out
    - i/o timeout
    - rpc failed
    - early eof
    - handshake timeout
    - fetch failed
    - 'curl: (28)'
  pattern: 'Connection (?:was )?reset(?: by peer|\s*$)|\b(?:ECONNRESET|ETIMEDOUT)\b|Connection timed out|\bRead timed out|^curl: \(28\)|dial tcp .{1,100}i/o timeout|^error: RPC failed|^fatal: early EOF|TLS handshake timeout|^TypeError: fetch failed'
  command: '\b(?:clone|install|download|curl|wget)\b'  # elsewhere it is a passing trouble
  title:
    en: Downloads here can be reset or time out
    zh: 这里的下载可能被重置或超时
  advice:
    en: Retry once; then use the project's mirror or proxy, or a smaller download (`--depth 1`).
    zh: 重试一次；仍失败则使用项目的镜像或代理，或减小下载量（`--depth 1`）。
  examples:
    match:
      - command: curl -sSm1 127.0.0.1:8000
        output: "curl: (28) Operation timed out after 1001 milliseconds with 0 bytes received"
        exit_code: 28
    no_match:
      - {command: pytest, output: "tests/test_net.py::test_reset PASSED", exit_code: 0}

- id: ssh-unreachable
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 3
  needles: ["ssh: connect to host"]
  pattern: '^ssh: connect to host (?P<key>\S{1,100}) port 22: (?:\w+ timed out|Network is unreachable|No route to host)'
  title:
    en: SSH from here can fail to reach `{key}` on port 22
    zh: 这里的 SSH 可能连不上 `{key}` 的 22 端口
  advice:
    en: If it does, do not keep retrying. Tell the user, who can open the port or give Git an HTTPS remote.
    zh: 遇到这种情况不要反复重试，请用户开放该端口，或给 Git 配置 HTTPS 远程地址。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: git push
        output: "ssh: connect to host example.com port 22: Operation timed out\nfatal: Could not read from remote repository."
        exit_code: 128
        key: example.com
    no_match:
      - {command: ssh localhost, output: "ssh: connect to host localhost port 22: Connection refused", exit_code: 255}

- id: connection-refused
  verdict: suspect
  class: network
  root_cause: service-unavailable
  severity: 2
  priority: 2
  needles: [refused, couldn't connect to server, could not connect to server]
  pattern: 'ECONNREFUSED \S{1,60}:(?P<key>\d+)|Failed to connect to \S+ port (?P<key2>\d+)|(?:port[ =]|(?:localhost|\d|\]):)(?P<key3>\d{2,5})\b.{0,300}Connection refused'
  title:
    en: Port {key} refuses connections until its service is started
    zh: 在服务启动之前，端口 {key} 会拒绝连接
  advice:
    en: Start the service in the background and wait until it answers, or check the port.
    zh: 在后台启动服务并等到它能响应，或核对端口。
  remedies: [start]
  examples:
    match:
      - command: curl -sS 127.0.0.1:8000
        output: "curl: (7) Failed to connect to 127.0.0.1 port 8000 after 0 ms: Couldn't connect to server"
        exit_code: 7
        key: "8000"
      - command: node seed.js
        output: "Error: connect ECONNREFUSED 127.0.0.1:5432"
        exit_code: 1
        key: "5432"
      - command: node api.js
        output: "TypeError: fetch failed\n  [cause]: Error: connect ECONNREFUSED 127.0.0.1:5301"
        exit_code: 1
        key: '5301'
    no_match:
      - {command: ./pay, output: the card was refused, exit_code: 1}

- id: service-not-running
  verdict: suspect
  class: network
  root_cause: service-unavailable
  severity: 2
  needles: [connectionrefusederror, connection to server, connect to server, can't connect to local, 积极拒绝]
  pattern: |-
    ^(?:E\s+)?ConnectionRefusedError: |connection to server .{1,200} failed: (?:No such file|Connection refused)|could not connect to server: |Can't connect to local (?:MySQL )?server|目标计算机积极拒绝
  title:
    en: A service that the code needs is not always running
    zh: 代码所需的服务并不总是在运行
  advice:
    en: Start it first, in the way that the project documents.
    zh: 先按项目文档的方式启动它。
  remedies: [start]
  examples:
    match:
      - {command: psql, output: 'psql: error: connection to server on socket "/run/.s.PGSQL.5432" failed: No such file or directory', exit_code: 2}
      - command: python3 seed.py
        output: "ConnectionRefusedError: [Errno 111] Connection refused"
        exit_code: 1
    no_match:
      - {command: git diff, output: "+    except ConnectionRefusedError:", exit_code: 0}

- id: port-in-use
  class: network
  root_cause: resource-busy
  severity: 2
  priority: 1
  needles: [already in use, eaddrinuse, already allocated, winerror 10048]
  pattern: '\[Errno (?:98|48)\].{0,100}Address already in use|listen EADDRINUSE|bind(?:\(\))?.{0,60}Address already in use|\bPort \d+ (?:is|was) already in use|That port is already in use|port is already allocated|\[WinError 10048\]'
  unless: 'trying another|using available port'
  title:
    en: A server's port can already be in use
    zh: 服务器的端口可能已被占用
  advice:
    en: Reuse the server that is running, or choose another port; stop only a process that you started.
    zh: 复用正在运行的服务，或换一个端口；只停止你自己启动的进程。
  remedies: [remove]
  examples:
    match:
      - {command: python3 -m http.server, output: "OSError: [Errno 98] Address already in use", exit_code: 1}
    no_match:
      - {command: pytest, output: "ValueError: e-mail address already in use", exit_code: 1}

- id: certificate-untrusted
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 3
  needles: [certificate, pkix path]
  pattern: 'CERTIFICATE_VERIFY_FAILED|SSL certificate (?:problem|OpenSSL verify result)|server certificate verification failed|(?:Error|reason): (?:self[- ]signed certificate|unable to (?:get local issuer|verify the first) certificate)|x509: certificate signed by unknown authority|PKIX path building failed'
  title: {en: The server's certificate is not trusted, zh: 服务器的证书不受信任}
  advice:
    en: Point the tool at the right CA bundle (`SSL_CERT_FILE`, `NODE_EXTRA_CA_CERTS`); keep verification on.
    zh: 为工具指定正确的 CA 证书（`SSL_CERT_FILE`、`NODE_EXTRA_CA_CERTS`）；不要关闭校验。
  remedies: ['variable SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|\w+_CA_BUNDLE']
  tell: title
  tell_after: 2
  examples:
    match:
      - command: curl -sS https://localhost:8443
        output: "curl: (60) SSL certificate problem: self-signed certificate"
        exit_code: 60
    no_match:
      - {command: ./mkcert.sh, output: wrote a self-signed certificate, exit_code: 0}

- id: schannel-https
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 4
  needles:
    - schannel
    - sec_e_no_credentials
    - ssl/tls
    - underlying connection was closed
    - 基础连接已经关闭
    - ssl connection could not be
  pattern: 'schannel: .{0,80}(?:failed|SEC_E_|CRYPT_E_)|SEC_E_NO_CREDENTIALS|Could not create SSL/TLS secure channel|未能创建 SSL/TLS 安全通道|^Invoke-(?:WebRequest|RestMethod) ?: .{0,40}(?:underlying connection was closed|基础连接已经关闭|SSL connection could not be)'
  title:
    en: Windows' own TLS fails in this process
    zh: Windows 自带的 TLS 在当前进程中不可用
  advice:
    en: "Use a client with its own TLS: Python, Node, or `git -c http.sslBackend=openssl`."
    zh: 改用自带 TLS 的客户端：Python、Node 或 `git -c http.sslBackend=openssl`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: git fetch
        output: "fatal: unable to access 'https://example.com/shop.git/': schannel: AcquireCredentialsHandle failed: SEC_E_NO_CREDENTIALS (0x8009030e)"
        exit_code: 128
    no_match:
      - tool: pwsh
        command: curl.exe -v https://example.com
        output: "* schannel: disabled automatic use of client certificate"
        exit_code: 0

- id: proxy-failure
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 3
  needles: [proxy, tunnel]
  pattern: 'ProxyError\(|Could not resolve proxy|407 Proxy Authentication|CONNECT tunnel failed|proxyconnect tcp: |Received HTTP code 40\d from proxy|Using SOCKS proxy, but'
  title: {en: The proxy refuses the request or is down, zh: 代理拒绝了请求或不可用}
  advice:
    en: Check `HTTPS_PROXY`, and `NO_PROXY` for local hosts; ask the user about a blocked host.
    zh: 检查 `HTTPS_PROXY`，本地地址加入 `NO_PROXY`；被拦截的主机请询问用户。
  tell: title
  tell_after: 2
  examples:
    match:
      - command: curl -sS https://example.com
        output: "curl: (56) CONNECT tunnel failed, response 403"
        exit_code: 56
    no_match:
      - {command: npm run dev, output: "[proxy] /api -> localhost:8000", exit_code: 0}

- id: not-signed-in
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 2
  key: program
  needles:
    - gh auth login
    - unable to locate credentials
    - eneedauth
    - code e401
    - az login
    - gcloud auth
    - expiredtoken
    - defaultcredentialserror
    - gatedrepoerror
    - "http 401: bad credentials"
  pattern: |-
    please run: +gh auth login|(?:^|Error: )Unable to locate credentials|^npm (?:error|ERR!) code (?:ENEEDAUTH|E401)|Please run 'az login'|^\s{0,4}\$ gcloud auth login|An error occurred \(ExpiredToken|\.(?:DefaultCredentialsError|GatedRepoError): |^HTTP 401: Bad credentials
  title:
    en: "`{key}` has failed here for want of a valid sign-in"
    zh: "`{key}` 曾因没有有效的登录而失败"
  advice:
    en: Ask the user to sign in; do not search for credentials.
    zh: 请用户登录；不要自行查找凭据。
  tell: title
  tell_after: 2
  repair:
    where: machine
    change:
      en: "Have the user sign in for `{key}`, in the account that the harness runs under."
      zh: "请用户在运行智能体工具的账户下为 `{key}` 登录。"
    verify:
      en: "In a new session, the program's own status command reports a valid sign-in."
      zh: "在新会话中，该程序自己的状态命令报告登录有效。"
  needs_person: true
  examples:
    match:
      - command: gh pr list
        output: "To get started with GitHub CLI, please run:  gh auth login"
        exit_code: 4
    no_match:
      - {command: ./help, output: Step 2 is gh auth login., exit_code: 0}

- id: request-refused
  verdict: suspect
  class: network
  root_cause: network-credentials
  severity: 1
  priority: -1
  needles: ["401", "403", "429", rate limit]
  pattern: '(?:returned error: |HTTP Error |HTTPError: |\bERROR |Error code: )(?P<key>401|403|429)\b|API (?P<key2>rate limit) exceeded'
  title:
    en: A server has refused `{program}` here ({key})
    zh: 服务器在这里拒绝过 `{program}` 的请求（{key}）
  advice:
    en: Use the credentials that the project documents, and slow down after a rate limit.
    zh: 使用项目文档说明的凭据；遇到限流时降低频率。
  examples:
    match:
      - command: curl -f localhost:8000/admin
        output: "curl: (22) The requested URL returned error: 401"
        exit_code: 22
        key: "401"
    no_match:
      - {command: pytest, output: E   assert 401 == 200, exit_code: 1}
