"""Made-up secrets in the places where they turn up, and ordinary text that resembles them.

Tokens are put together from pieces, so that no scanner takes this file for a leak.
"""

RANDOM = "Zq8" + "x7Lm2Vb9Kd4Rt6Yw1Hs3Nf5Gc0Pj8Ue2Ai4Oo"
HEX = "9c1f" + "07be52a4d8e36b90f1a7c45d2e83"
# Too short to be noticed by its randomness, so only its surroundings can give it away.
SHORT = "Vk7" + "mQ2xw9Tz"
WORD = "marzi" + "pan"
KEY_LINES = [
    "MIIEvQIBADANBgkq" + "hkiG9w0BAQEFAASC",
    "BKcwggSjAgEAAoIB" + "AQC7VJTUt9Us8cKj",
    "u4Rw8Qz=",
]
BEGIN, END = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))


def _key(prefix, lines):
    return "\n".join(prefix.format(number) + line for number, line in enumerate(lines, 1))


# Commands, each with `§` where the short secret stands.
_COMMANDS = r"""
API_KEY_PROD=§ ./deploy
GITHUB_PAT=§ ./release
DB_PASSWORD='%§' ./migrate
DB_PASSWORD='$§' ./migrate
DB_PASSWORD_2="a b §" ./migrate
export STRIPE_KEY=§
export SMTP_PASS=§; ./send
MYSQL_PWD=§ ./dump
$env:GITHUB_TOKEN = '§'
setx API_KEY §
docker run -e "POSTGRES_PASSWORD=§" postgres
sqlcmd -U sa -P §
sqlcmd -S db -U sa -P '§ !' -Q go
mysql -u root -p§ shop
mongosh -u app -p § shop
redis-cli -h db -a § ping
sshpass -p § ssh db
docker login -u dev -p §
az login --service-principal -u app -p §
ldapsearch -D cn=admin -w § -b dc=shop
sqlplus scott/§@orcl
smbclient //nas/share -U dev%§
unzip -P § data.zip
htpasswd -bc users dev §
ssh-keygen -t ed25519 -N '§'
keytool -list -storepass §
openssl rsa -in a.pem -passin pass:§
curl -u admin:§ localhost
curl -H 'X-Api-Key: §' localhost
curl -H "PRIVATE-TOKEN: §" localhost
curl -d 'user=dev&password=§&next=1' localhost
curl 'localhost/a?access_token=§&page=2'
deploy --api-key § --now
deploy --client-secret-prod=§
mvn -Dsonar.token=§ verify
helm install db --set auth.rootPassword=§
kubectl create secret generic db --from-literal=password=§
aws configure set aws_secret_access_key §
aws ssm put-parameter --name /prod/db/password --value §
aws cloudformation deploy --parameters ParameterKey=DBPassword,ParameterValue=§
npm config set //example.com/:_authToken §
gh secret set DEPLOY --body §
echo '§' | sudo -S ls
echo § | docker login -u dev --password-stdin
ConvertTo-SecureString "§" -AsPlainText
git clone https://dev:§@example.com/a.git
psql -c "ALTER ROLE app WITH PASSWORD '§'"
mysql -e "CREATE USER app IDENTIFIED BY '§'"
"""
_OUTPUT = r"""
DB_PASSWORD=p4ss&§
DB_PASSWORD=p4ss;§
DB_PASSWORD=it's§
DB_PASSWORD=(§)
DB_PASSWORD=abc(§
password: Abc[§
DB_PASSWORD=[REDACTED]&§
api_key: sk-ab-0123456789abcdef.§
Authorization: §
Authorization: Basic §==
> Proxy-Authorization: Negotiate §
Set-Cookie: sid=§; HttpOnly
{"name": "DB_PASSWORD", "value": "§"}
{"Name": "/prod/db/password", "Type": "SecureString", "Value": "§"}
- name: API_TOKEN¶  value: §
{"password":"a\"§"}
{\"token\": \"§\"}
{'clientSecret': '§'}
{"auths": {"example.com": {"auth": "§"}}}
password: |¶  §
spring.datasource.password=§
password	  =  §
aws_secret_access_key = §
//example.com/:_authToken=§
<password>§</password>
<add key="ApiKey" value="§" />
define('DB_PASSWORD', '§');
'password' => '§',
os.environ["API_TOKEN"] = "§"
api_key: str = "§"
dbPassword := "§"
requests.get(url, auth=("dev", "§"))
Command '['deploy', '--password', '§']' returned non-zero exit status 1.
ENV DB_PASSWORD §
| DB_PASSWORD | § |
machine example.com login dev password §
Your temporary password is §.
.env:3:JWT_SECRET=§
db:5432:shop:app:§
Server=db;Uid=sa;Pwd=§;
Server=db;User Id=sa;Password={§};Encrypt=true
AccountName=shop;AccountKey=§==;EndpointSuffix=example.com
jdbc:mysql://db/shop?user=app&password=§
postgres://app:p@ss:§@db:5432/shop
postgres://app:a/§@db/shop
redis://:§@cache:6379
app:§@tcp(db:3306)/shop
数据库密码：§
␛[1mDB_PASSWORD␛[0m=␛[32m§␛[0m
DB_␛[01;31m␛[KPASS␛[m␛[KWORD=§
\u001b[34m"token"\u001b[0m: "§"
"""

# Where even a plain word is given away by its place.
_PLACES = r"""
echo '§' | vercel env add DB_URL production
echo -n "§" | npx wrangler secret put MAILER
printf '%s' '§' | gh secret set DEPLOY --env prod
printf § | docker secret create db -
printf "%s\n" "§" | tr -d '\n' | gcloud secrets versions add db --data-file=-
echo "§" \¶  | gcloud --project shop secrets create db --data-file=-
echo 'dev:§' | sudo chpasswd
echo -e "§\n§" | passwd dev
echo § | gh auth login --with-token
printf '%s:%s' dev § | chpasswd
(echo §; echo §) | smbpasswd -a dev
echo dev:§|chpasswd
echo "AUTH §" | nc localhost 6379
page.locator('#pwd').type(`§`)
DB_PASSWORD: z.string().default("§")
echo A=§ | fly secrets import
'§' | gh secret set DEPLOY
gh secret set DEPLOY <<< "§"
chpasswd <<<dev:§
gcloud secrets create db --data-file=<(echo -n "§")
chpasswd <<EOF¶dev:§¶EOF
cat <<'END' | fly secrets import¶MAILER=§¶END
fly secrets set -a shop MAILER=§
flyctl secrets set "MAILER=§" --stage
supabase secrets set MAILER='§'
doppler secrets set MAILER § --silent
gh secret set MAILER -b"§"
gh secret set MAILER --repo dev/shop --body "§"
az keyvault secret set --vault-name shop -n db --value §
aws secretsmanager create-secret --name db \¶  --secret-string '§'
aws secretsmanager put-secret-value --secret-id db --secret-string "{\"a\":\"§\"}"
kubectl -n shop create secret generic db --from-literal=url=§
vault kv put secret/shop db=§
netlify env:set DB_PASSWORD §
rabbitmqctl -n node change_password app §
mc alias set local http://localhost:9000 admin §
mc admin user add local dev §
mysqladmin -u root password '§'
net user dev § /add
security add-generic-password -a dev -s shop -w §
redis-cli auth default §
redis-cli ACL SETUSER dev on '>§' +@all
127.0.0.1:6379> AUTH §
User.objects.create_user("dev", "dev@example.com", "§")
user.set_password('§')
bcrypt.hashSync("§", 10)
smtp.login("dev@example.com", "§")
const a = process.env.DB_PASSWORD ?? "§";
const a = process.env["DB_PASSWORD"] ||¶  '§'
password: process.env.PG || '§',
os.getenv("DB_PASSWORD", "§")
os.environ.get('SECRET_KEY') or '§'
SECRET_KEY = os.environ.get("DJANGO", "§")
config("SMTP_PASSWORD", default="§")
ENV.fetch("DB_PASSWORD", "§")
ENV.fetch("DB_PASSWORD") { "§" }
env('DB_PASSWORD', '§')
getenv('DB_PASSWORD') ?: '§'
env::var("JWT_SECRET").unwrap_or_else(|_| "§".into())
psql "${DB_PASSWORD:-§}"
: ${API_TOKEN:=§}
POSTGRES_PASSWORD: ${PG:-§}
url: ${db.password:§}
page.fill("#password", "§")
node -e "await page.type(\"input[type='password']\", \"§\")"
page.locator('input[name="password"]').fill('§')
page.getByRole('textbox', { name: 'Password' }).fill('§')
page.get_by_label("Confirm password", exact=True).fill("§")
cy.get('[data-cy=password]').clear().type('§')
driver.find_element(By.ID, "password").send_keys("§")
passwordInput.sendKeys("§")
await user.type(screen.getByLabelText(/password/i), '§')
fireEvent.change(passwordInput, { target: { value: '§' } })
fill_in "Password", with: "§"
document.querySelector('#password').value = '§'
browser fill "#password" "§"
<input value="§" type="password">
- textbox "Password" [active] [ref=e12]: §
curl -F 'user[password]=§' localhost
curl -su dev:§ localhost
curl --user '§-§:' localhost
http -a dev:§ localhost
lftp -u dev,§ example.com
skopeo inspect --creds dev:§ docker://example.com/a
xfreerdp /u:dev /p:§ /v:desk
machine example.com¶  login dev¶  password §
printf 'machine example.com\nlogin dev\npassword §\n' > .netrc
default login dev password §
curl -b "theme=dark; shop=§" localhost
curl -sb shop=§ localhost
document.cookie = "shop=§; path=/"
requests.get(url, cookies={"shop": "§"})
context.addCookies([{ name: 'shop', value: '§' }])
cy.setCookie('shop', '§')
localhost	FALSE	/	FALSE	0	shop	§
**Password**: `§`
* __Admin password:__ `§`
`DB_PASSWORD`: `§`
"""
# Where a value is given away by its place and by looking like a password.
_LIKELY_PLACES = r"""
heroku config:set MAILER=§ -a shop
netlify env:set MAILER §
railway variables --set "MAILER=§"
dotnet user-secrets set "Mail:Login" "§"
ansible-vault encrypt_string '§' --name db
vault login §
pulumi config set db § --secret
**Secret key:** `§`
- **Password** (admin): `§`
acme login -u dev -p §
acme users create dev §
./add-user.sh dev §
useradd -m -p § dev
grafana-cli admin reset-admin-password §
neo4j-admin dbms set-initial-password §
openssl passwd -6 §
mosquitto_passwd -b users dev §
await createUser('dev', '§', { admin: true })
signInWithEmailAndPassword(auth, "dev@example.com", "§")
**Password:** §
Password: **§**
| **Password** | `§` |
<b>Password:</b> <code>§</code>
- **API key**: `§`
| `API_TOKEN` | `§` |
"""
PHRASE = "velvet orbit canyon " + "lemon hollow tiger mimic sunset gravel puzzle anchor willow"
_PHRASES = r"""
MNEMONIC="§"
SEED_PHRASE=§
cast wallet address --mnemonic '§ §' --index 1
Wallet.fromPhrase("§")
Your recovery phrase is: §
**Seed words:**¶¶§
{"mnemonic": "§"}
助记词：§
"""


def _lines(text):
    return [line.replace("¶", "\n").replace("␛", "\x1b") for line in text.strip().split("\n")]


def _filled(shapes):
    return [(shape.replace("§", secret), secret) for shape, secret in shapes]


# Each is a text and the secret in it.
IN_COMMANDS = _filled([
    *((line, SHORT) for line in _lines(_COMMANDS)),
    *((line, secret) for line in _lines(_PLACES) for secret in (WORD, "Otter" + "Lamp27!")),
    *((line, "Otter" + "Lamp27") for line in _lines(_LIKELY_PLACES)),
    *((line, PHRASE) for line in _lines(_PHRASES)),
    ("PGPASSWORD=§ psql", WORD),
    ("deploy --password §", WORD),
    ("DB_PASSWORD='$§' ./migrate", WORD),
    ("DD_API_KEY=§ ./agent", HEX),
    ("WALLET_PK=0x§§ ./deploy", HEX),
    ("mail --with key-§", HEX),
    ("curl 'localhost/weather?q=Rome&appid=§'", HEX),
    ("cast block --rpc-url https://node.example.com/v3/§", HEX),
    ("./login §", RANDOM),
])  # fmt: skip
IN_OUTPUT = _filled([
    *((line, SHORT) for line in _lines(_OUTPUT)),
    ("db:\n  POSTGRES_PASSWORD: §\n", WORD),
    ("[client]\npassword = §\n", WORD),
    ("passphrase: correct § battery staple", WORD),
    ('{"password": "correct §"}', WORD),
    ("DB_PASSWORD=§", "4815" + "162342"),
    ("HEROKU_API_KEY=§", "3b1e9a52-7c04-" + "4f6d-9a18-5d2c0e7b6f43"),
    ("invalid key sk-" + "ant-api03-§ given", RANDOM),
    ("remote: ghp" + "_§ is expired", RANDOM),
    ("github_pat" + "_§", RANDOM),
    ("xoxb" + "-1234-5678-§", SHORT),
    ("shpat" + "_§", HEX),
    ("$ cat config/master.key\n§", HEX),
    ("id AKIA§ denied", "IOSFODNN" + "7EXAMPL1"),
    ("eyJhbGciOiJIUzI1NiJ9" + ".§.c2lnbmF0dXJl", SHORT),
    ("dev:$2b" + "$12$§", RANDOM.lower()),
    ("https://§@example.com/42", HEX),
    ("https://example.com/a?sv=1&sig=§", HEX),
    ("https://example.com/api/webhooks/1234/§", RANDOM),
    ("401 for §", RANDOM),
    ("401 for acme_live_§", RANDOM[:24]),
    ("401 for §", RANDOM.lower()),
    ("401 for §", "u7K/x2Qp+9ZmW" + "4tRb8/Ld3Vn6Yc1Hs5Gf0Jk2Ae"),
    *(
        (_key(prefix, lines), KEY_LINES[1])
        for prefix in ("", "{:6}\t", "{:6}→", "deploy/id_rsa:{}:", "+")
        for lines in ([BEGIN, *KEY_LINES, END], [BEGIN, *KEY_LINES[:2]])
    ),
    (_key("{:6}\t", [*KEY_LINES, END]), KEY_LINES[2]),
    (_key("deploy/id_rsa:{}:", ["[REDACTED]", *KEY_LINES, END]), KEY_LINES[2]),
    ("\\n".join([BEGIN, *KEY_LINES, END]), KEY_LINES[2]),
])  # fmt: skip

LOOK_ALIKES = _lines(r"""
GOOGLE_APPLICATION_CREDENTIALS=config/dev-sa.json
ansible-playbook --private-key ~/.ssh/deploy.pem site.yml
PARTITION_KEY=customer_region
CACHE_KEY=v2-deps-linux-x64
SSH_KEY=~/.ssh/id_ed25519
POSTGRES_PASSWORD_FILE=/run/secrets/db
TOKEN_URL=https://example.com/oauth2/token
SECRET_NAME=prod-db-2
AUTH_MODE=oauth2
TOKENIZERS_PARALLELISM=false
ACCESS_TOKEN_EXPIRE_MINUTES=10080
SSH_AUTH_SOCK=/tmp/ssh-Xk3fQ9/agent.1234
max_tokens=4096
PWD=/home/dev/shop
cd a; PWD=/home/dev/shop make
export API_KEY="$API_KEY"
API_TOKEN=$(cat token.txt) ./deploy
set DB_PASSWORD=%DB_PASSWORD%
token: ${{ secrets.GITHUB_TOKEN }}
prefix `API_KEY_PROD=…`, or `DB_PASSWORD=<value>`
npm config set //example.com/:_authToken $NPM_TOKEN
git config set credential.helper store
echo $PASS | sudo -S ls
sqlcmd -U sa -P "$SA_PASSWORD"
mkdir -p build && mysql --version
docker run --name mysql -p3306:3306 mysql:8
docker run -u 1000:1000 image curl localhost
docker login --password-stdin registry1.example.com
pip install scikit-learn task-runner-for-long-names google-auth==2.29.0
npm run auth:login
commit 3f786850e387550fdab836ed7e6dc881de23001b
git fetch origin +3f786850e387550fdab836ed7e6dc881de23001b:refs/pull
lesson 3f9a1c2e7b6d4a10, key: 5e02b7c4d1a98f33
history/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
session_id: 123e4567-e89b-12d3-a456-426614174000
ID 01ARZ3NDEKTSV4RRFFQ69G5FAV was not found
tool_use toolu_01A09q90qw90lq917835lq9XkT has no result
"integrity": "sha512-Xk3fQ9bT7mW2zR5vN8cJ1hL4pY6dS0gA+uE/iO3wK9qB7xZ2tM5nV8rC1fH4jD6=="
example.com/mod v1.2.3 h1:Xk3fQ9bT7mW2zR5vN8cJ1hL4pY6dS0gA+uE/iO3wK9q=
key fingerprint is SHA256:Xk3fQ9bT7mW2zR5vN8cJ1hL4pY6dS0gAuEiO3wK9qB7
/nix/store/b6gvzjyb2pg0kjfwrjmg1vfhh54ad73z-firefox-33.1/bin/firefox
/var/folders/zz/k2x9v7m4q1b8n5c3j6h0w2r40000gn/T/pytest-of-dev
C:\Users\dev\AppData\Local\Temp\Xk3fQ9bT7mW2zR5vN8cJ1hL4\out
dist/assets/index-Xk3fQ9bT7mW2zR5vN8cJ.js
undefined reference to _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEED1Ev
numpy-1.26.4-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
AbstractSingletonProxyFactoryBean2Impl.getOAuth2AccessTokenV3
pod/checkout-api-7d9f8b6c5d-x2k4q restarted
arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod-db-Xk3fQ9
git@github.com:owner/repo.git
http://localhost:8080/path@v2
https://example.com/a?key=customer_surname_initial
"jsonwebtoken": "^9.0.2", "next-auth": "5.0.0-beta.4"
tests/test_password.py:12: in test_token_refresh2
src/auth/token.ts:14:7 - error TS2322
--- PASS: TestLogin2FA (0.01s)
List<int> tokens = parse(text);
def login(password: str, token: str | None = None):
token = read_token()
auth := &http.BasicAuth{Username: user}
fn sign(private_key: &[u8], file_key: Vec<u8>)
password = self.password
connect(user=user, password=password, api_key=api_key)
const token = req.headers.authorization;
fetch(url, {credentials: "include"})
<password>${env.PASSWORD}</password>
SyntaxError: Unexpected token: punctuation
Unexpected token '<'
KeyError: 'secret'
fatal: could not read Password for 'https://example.com': terminal prompts disabled
FATAL: password authentication failed for user "app"
Access denied for user 'root'@'localhost' (using password: YES)
Error: API_TOKEN is not set
Authorization: Bearer <token>
  --token TOKEN     the token to use
password:    required
password: must be at least 8 characters
if line.startswith("-----BEGIN PRIVATE KEY-----"):
␛[31mFAILED␛[0m tests/a.py
请输入密码后重试
echo "$DEPLOY" | gh secret set DEPLOY
cat key.txt | npx wrangler secret put MAILER
echo $(gcloud auth print-access-token) | docker login -u dev --password-stdin
echo ${{ secrets.REGISTRY }} | docker login -u dev --password-stdin
echo y | vercel env add MAILER production
vercel env add DB_URL production
echo "checking" | grep passwd
echo "starting" && gh secret list
echo "failed" || docker login -u dev
gh secret set DEPLOY --repo dev/shop < key.txt
Run gh secret set DEPLOY and try again
gcloud secrets create db --replication-policy=automatic --data-file=key.txt
kubectl create secret tls shop --cert=tls.crt --key=tls.key -n prod
kubectl create secret generic db --from-file=config=settings.json --dry-run=client -o yaml
vault kv put secret/shop @data.json
fly secrets set MAILER="$MAILER"
heroku config:set NODE_ENV=production WEB_CONCURRENCY=4
netlify env:set NODE_VERSION 20.11.1
conda env create -f environment.yml -n py311
useradd -m -s /bin/bash deploy01
rabbitmqctl set_user_tags app administrator
mc alias list local
redis-cli ACL SETUSER dev on +@all
createUser('alice', 'Alice2@example.com', 'admin')
function createUser(client: OAuth2Client)
login failed on Windows11Pro
git commit -m "Fix login for OAuth2Client"
const port = process.env.PORT || '3000'
const token = process.env.API_TOKEN ?? ''
os.getenv("TOKEN_URL", "https://example.com/token")
fields = ["password", "username"]
if kind == "password" or "username" in kind:
echo "${API_TOKEN:-not set} ${API_TOKEN:+present} ${API_TOKEN:0:4} ${DB_PASSWORD:?required}"
DB_PASSWORD=${DB_PASSWORD:-$OTHER}
page.fill('#email', 'dev@example.com')
page.fill('#password', process.env.PASSWORD)
page.getByLabel('Password').click(); page.getByLabel('Name').fill('Alice')
page.getByText('Forgot password').click()
<input type="password" placeholder="Your password">
curl -b cookies.txt -c cookies.txt localhost
git checkout -b fix/cookie-banner && curl localhost
curl localhost | sort -u -k1,1n | uniq
rsync -au dev@example.com:shop . && curl localhost
this machine needs a password manager
import { cookies } from "next/headers"
- **Password:** must have eight characters
- **Token**: `GITHUB_TOKEN`
- `apiKey`: `string`
The seed script fills the database with sample users, orders and products before every test run
pnpm db:seed --only users orders products
""")
