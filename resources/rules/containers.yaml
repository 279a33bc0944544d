# Docker and Kubernetes.

- id: docker-daemon-down
  class: runtime
  root_cause: service-unavailable
  severity: 2
  environmental: true
  priority: 3
  needles: [docker daemon, docker api at, error during connect]
  pattern: '^(?:docker: |ERROR: )?(?:Cannot connect to the Docker daemon|failed to connect to the docker API|error during connect: )'
  title: {en: The Docker daemon is not reachable, zh: 无法连接 Docker 守护进程}
  advice:
    en: Run the task without containers, or ask the user to start Docker.
    zh: 不用容器完成任务，或请用户启动 Docker。
  remedies: [start]
  tell: title
  tell_after: 2
  repair:
    where: machine
    change:
      en: "Have the user set Docker to start at login."
      zh: "请用户把 Docker 设为登录时启动。"
    verify:
      en: "After the next login, `docker info` passes."
      zh: "下次登录后，`docker info` 能通过。"
  examples:
    match:
      - command: docker compose up -d
        output: Cannot connect to the Docker daemon at unix:///home/dev/docker.sock. Is the docker daemon running?
        exit_code: 1
    no_match:
      - {command: docker build ., output: Sending build context to Docker daemon  2.048kB, exit_code: 0}

- id: docker-socket-denied
  class: sandbox
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 4
  needles: [connect to the docker]
  pattern: 'permission denied while trying to connect to the Docker'
  title: {en: This account may not use Docker, zh: 当前账户无权使用 Docker}
  advice:
    en: Run the task without containers, or ask the user for access.
    zh: 不用容器完成任务，或向用户申请权限。
  tell: title
  needs_person: true
  examples:
    match:
      - command: docker compose up -d
        output: permission denied while trying to connect to the Docker daemon socket at unix:///home/dev/docker.sock
        exit_code: 1
    no_match:
      - command: docker compose up -d
        output: Cannot connect to the Docker daemon at unix:///home/dev/docker.sock.
        exit_code: 1

- id: docker-compose-missing
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 2
  needles: ["'compose' is not a docker", "unknown command: docker compose"]
  pattern: |-
    ^docker: (?:'compose' is not a docker command|unknown command: docker compose)
  title:
    en: Docker has no `compose` plugin here
    zh: 这里的 Docker 没有 `compose` 插件
  advice: {en: Use `docker-compose`., zh: 使用 `docker-compose`。}
  remedies: [program]
  tell: advice
  examples:
    match:
      - {command: docker compose up, output: "docker: unknown command: docker compose", exit_code: 1}
    no_match:
      - {command: docker frob, output: "docker: unknown command: docker frob", exit_code: 1}

- id: docker-file-not-here
  class: build
  root_cause: wrong-directory
  severity: 2
  priority: 1
  needles: [no configuration file provided, failed to read dockerfile, unable to prepare context]
  pattern: '^no configuration file provided: not found|failed to read dockerfile: |^(?:ERROR: )?unable to prepare context: '
  title:
    en: Docker has failed here in a folder with no Dockerfile or compose file
    zh: Docker 曾在没有 Dockerfile 或 compose 文件的目录中运行而失败
  advice: {en: Name it with `-f`., zh: 用 `-f` 指定它。}
  remedies: [folder, option -f |--file]
  examples:
    match:
      - {command: docker compose up, output: "no configuration file provided: not found", exit_code: 1}
    no_match:
      - {command: ./app, output: "no configuration file provided, using defaults", exit_code: 0}

- id: docker-name-taken
  class: runtime
  root_cause: resource-busy
  severity: 1
  priority: 1
  needles: [is already in use by container]
  pattern: 'The container name "/?(?P<key>[\w.-]+)" is already in use'
  title:
    en: A container named `{key}` already exists
    zh: 名为 `{key}` 的容器已存在
  advice:
    en: Reuse it with `docker start`, or choose another name and pass `--rm`.
    zh: 用 `docker start` 复用它，或换个名字并加上 `--rm`。
  examples:
    match:
      - command: docker run --name db postgres
        output: 'docker: Error response from daemon: Conflict. The container name "/db" is already in use by container "1a2b".'
        exit_code: 125
        key: db
    no_match:
      - {command: ./signup, output: the name bob is already in use, exit_code: 1}

- id: docker-image-unavailable
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [pull access denied, manifest unknown, toomanyrequests]
  pattern: 'pull access denied for |manifest for \S+ not found: manifest unknown|toomanyrequests: You have reached'
  title: {en: The image cannot be pulled, zh: 无法拉取镜像}
  advice:
    en: Build it locally if it is the project's own; otherwise check its tag and the registry login.
    zh: 项目自己的镜像请在本地构建；否则检查标签和镜像仓库的登录状态。
  examples:
    match:
      - command: docker run shop
        output: "docker: Error response from daemon: pull access denied for shop, repository does not exist"
        exit_code: 125
    no_match:
      - {command: docker run redis, output: "Unable to find image 'redis:latest' locally", exit_code: 0}

- id: container-not-running
  verdict: suspect
  class: runtime
  root_cause: service-unavailable
  severity: 1
  needles: [is not running, no such container]
  pattern: '^service "(?P<key>[\w.-]+)" is not running|^Error(?: response from daemon)?: No such container: (?P<key2>[\w.-]+)'
  title: {en: "The container `{key}` is not running", zh: "容器 `{key}` 没有运行"}
  advice:
    en: Start it first with `docker compose up -d`; `docker ps` shows the real names.
    zh: 先用 `docker compose up -d` 启动；`docker ps` 可查看实际名称。
  remedies: [start]
  tell: title
  tell_after: 2
  examples:
    match:
      - {command: docker compose exec web ls, output: service "web" is not running, exit_code: 1, key: web}
    no_match:
      - {command: ./status, output: the job is not running, exit_code: 1}

- id: kubernetes-unreachable
  class: runtime
  root_cause: service-unavailable
  severity: 2
  environmental: true
  priority: 2
  needles: [the connection to the server, cluster unreachable, current-context is not set]
  pattern: '^The connection to the server \S+ was refused|Kubernetes cluster unreachable|^error: current-context is not set'
  title: {en: No Kubernetes cluster is reachable, zh: 无法连接 Kubernetes 集群}
  advice:
    en: Check KUBECONFIG and the context; ask the user which cluster to use.
    zh: 检查 KUBECONFIG 和当前上下文；询问用户应使用哪个集群。
  tell: title
  examples:
    match:
      - command: kubectl get pods
        output: The connection to the server localhost:8080 was refused - did you specify the right host or port?
        exit_code: 1
    no_match:
      - {command: ./client, output: closing the connection to the server, exit_code: 0}

- id: no-systemd
  class: runtime
  root_cause: service-unavailable
  severity: 2
  environmental: true
  priority: 1
  needles: [not been booted with systemd]
  pattern: '^System has not been booted with systemd'
  title: {en: There is no systemd here, zh: 这里没有 systemd}
  advice:
    en: Use `service NAME start`, or start the program directly.
    zh: 使用 `service 名称 start`，或直接启动程序。
  remedies: [program]
  tell: advice
  examples:
    match:
      - command: systemctl start redis
        output: System has not been booted with systemd as init system (PID 1). Can't operate.
        exit_code: 1
    no_match:
      - {command: systemctl is-active redis, output: inactive, exit_code: 3}
