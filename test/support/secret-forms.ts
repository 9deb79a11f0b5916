/** The values are put together at run time, so that no scanner takes this file for a leak. */
export const fake = (length) => 'q7Zk2Lm9Xw4Rt8Vb'.repeat(200).slice(0, length);
const KEY = fake(32);
const HEX = '9f3c7a1e'.repeat(4);
const WORD = ['sun', 'flower'].join('');
const MIXED = ['Tr0ub', '4dor!x'].join('');
const PHRASE = ['purple', 'monkey', 'dishwasher'].join(' ');

const formsOf = (secret, lines) =>
  lines
    .trim()
    .split('\n')
    .map((line) => [line.trim().replaceAll('⏎', '\n'), secret]);

/** Pairs of a text, in which § stands for the secret, and that secret. The rules were written for these. */
export const FORMS = [
  ...formsOf(
    KEY,
    String.raw`
    ENCRYPTION_KEY=§
    export STRIPE_KEY='§'
    {"secretKey": "§", "region": "eu"}
    {"out":"{\"clientSecret\":\"§\"}"}
    {"out":"PORT=80\nAPI_TOKEN=§\nDEBUG=1"}
    signing_key = "§"
    <add key="ApiKey" value="§" />
    apiKey := "§"
    const token: string = '§';
    headers.set("X-Api-Key", "§")
    os.environ["AUTH_TOKEN"] = "§"
    process.env.JWT_SECRET || '§'
    | API key | § |
    **Access token:** §
    deploy --api-key § --force
    Authorization: token §
    Authorization: Basic §
    {"Authorization": "SSWS §"}
    Authorization: §
    curl -H 'X-Auth-Token: §' localhost
    Ocp-Apim-Subscription-Key: §
    Cookie: theme=dark; sid=§; lang=en
    Set-Cookie: session=§; Path=/; HttpOnly
    AccountName=shop;AccountKey=§;EndpointSuffix=core.windows.net
    https://§@git.example.com/shop.git
    https://example.com/v1?access_token=§&page=2
    https://example.com/blob?sv=2024&sig=§
    https://discord.com/api/webhooks/§
    https://chat.example.com/hooks/§
    //registry.example.com/:_authToken=§
    _auth=§
    {"auths": {"example.com": {"auth": "§"}}}
    aws configure set aws_secret_access_key §
    The API key for staging is §.
    GITHUB_PAT=§
    WEBHOOK_URL=https://example.com/in/§
    client-key-data: §`,
  ),
  ...formsOf(
    HEX,
    `
    MAILGUN_KEY=§
    app_secret: §
    https://example.com/maps?key=§
    TOKEN_GITLAB=§`,
  ),
  ...formsOf(
    WORD,
    `
    PGPASSWORD=§ psql shop
    db:⏎  password: §⏎  port: 5432
    [client]⏎password = §
    spring.datasource.password=§
    password: |⏎  §
    <password>§</password>
    <user name="app" password="§"/>
    <key>Password</key>⏎<string>§</string>
    define('DB_PASSWORD', '§');
    $config = ['pass_phrase' => '§'];
    connect(host="db", passwd="§")
    :password => '§'
    source.setPassword("§");
    props.put("db.password", "§");
    - name: DB_PASSWORD⏎  value: §
    {"name": "SMTP_PASS", "value": "§"}
    | Password | § |
    | User | Password |⏎|---|---|⏎| app | § |
    - **Password**: §
    tool --password § --verbose
    mysql -u root -p§ shop
    curl -s -u admin:§ localhost
    sshpass -p § ssh app@db
    redis-cli -h cache -a § ping
    docker login -u app -p § example.com
    echo § | sudo -S true
    Server=db;User Id=sa;Password=§;Encrypt=true
    app:§@tcp(db:3306)/shop
    smtp://app:§@example.com
    machine example.com login app password §
    CREATE USER app IDENTIFIED BY '§';
    ALTER ROLE app WITH PASSWORD '§';
    requirepass §
    ENV DB_PASSWORD §
    requests.get(url, auth=("app", "§"))
    The password is §.
    Le mot de passe est §
    Mon mot de passe c'est §
    - value: §⏎  name: DB_PASSWORD
    JWT_SECRET: §
    Password: []byte("§"),
    <db:password type="text">§</db:password>
    SET PASSWORD FOR app = '§'
    Das Passwort lautet §.
    La contraseña es §
    Пароль: §
    密码是§。`,
  ),
  ...formsOf(
    MIXED,
    `
    I changed the password to § yesterday
    the password for the staging database is § as before
    Log in with password § please
    Uid=sa;Pwd=§;
    A senha é § agora
    パスワードは § です
    keytool -storepass § -list
    openssl rsa -passin pass:§`,
  ),
  ...formsOf(
    PHRASE,
    String.raw`
    passphrase = "§"
    gpg --passphrase '§' -d file
    {"cmd":"WIFI_PSK=\"§\" join"}
    My password is “§”.`,
  ),
];

/** Written after the first version of the rules and before it was run, to see how far the rules carry. */
export const LATER_FORMS = [
  ...formsOf(
    KEY,
    `
    $env:SERVICE_TOKEN = "§"
    gh secret set DEPLOY_TOKEN --body "§"
    kubectl create secret generic app --from-literal=api-key=§
    variable "datadog_api_key" {⏎  default = "§"⏎}
    #define API_SECRET "§"
    proxy_set_header X-Api-Key §;
    client = Client(credentials=AzureKeyCredential("§"))
    Here's the token you asked for: §
    vault login §
    private static final byte[] HMAC_KEY = "§".getBytes();
    config :shop, secret_key_base: "§"
    Authorization: Digest username="app", response="§"
    PrivateKey = §`,
  ),
  ...formsOf(
    WORD,
    `
    ConvertTo-SecureString "§" -AsPlainText -Force
    docker run -e MYSQL_ROOT_PASSWORD=§ mysql
    db.internal:5432:shop:app:§
    user,password⏎app,§
    await page.fill('#password', '§');
    wget --http-password=§ localhost
    <property name="hibernate.connection.password">§</property>
    DriverManager.getConnection(url, "app", "§");
    curl -d 'user=app&password=§&remember=1' localhost
    Het wachtwoord is §`,
  ),
  ...formsOf(
    MIXED,
    `
    login: admin / §
    use § as the password
    ansible_become_pass: §
    nmcli dev wifi connect Home password §
    pw is §, don't share it
    rabbitmqctl add_user app §`,
  ),
  ...formsOf(PHRASE, 'wpa_passphrase=§'),
];
