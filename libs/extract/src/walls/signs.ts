/** The wording of one kind of wall. It is matched against lower case, because the `i` flag is slow to compile. */
export interface Signs {
  /** Matches a whole title or heading, less the site's name and closing punctuation. */
  title: RegExp;
  /** Matches a sentence that the wall addresses to its visitor. */
  sentence: RegExp;
  /** Matches words that mean little alone, but bear out a title. */
  hint?: RegExp;
}

function whole(...phrases: string[]): RegExp {
  return new RegExp(`^(?:${phrases.join('|')})$`);
}

/** A phrase in quotation marks is being talked about. */
function unquoted(...phrases: string[]): RegExp {
  return new RegExp(`^[^"“„«]{0,200}?(?:${phrases.join('|')})`);
}

export const CHALLENGE: Signs & { markup: RegExp } = {
  title: whole(
    '(?:just a|one) moment(?:,? please)?|attention required|one more step|please wait|pardon our interruption|ddos-guard',
    'access (?:to this page has been |is )?(?:denied|blocked|restricted)|(?:403 )?forbidden|request (?:rejected|blocked)',
    "(?:sorry, )?you(?: have|['’]ve) been blocked|(?:vercel )?security check(?:point)?|(?:robot|bot|browser) check|captcha",
    '(?:human|bot|security) verification|verification required|client challenge|robot or human|checking your browser.*',
    "are you (?:a )?(?:robot|human)|(?:please )?verify(?:ing)? (?:that )?you(?: are|['’]re) (?:a )?human|making sure you.+re not a bot",
    'nur einen moment|einen moment(?: bitte)?|zugriff verweigert|sicherheitsüberprüfung|un instant|un momento|um momento',
  ),
  sentence: unquoted(
    "(?:verify|verifying|confirm|prove|make sure|making sure|let us know) (?:that )?you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot|real person)",
    'checking (?:your browser|if the site connection is secure)|(?:review|verify) the security of your connection',
    'enable javascript and cookies to continue|enable js and disable any ad ?blocker|complete the (?:security check|captcha)',
    'unusual (?:traffic|activity) from your|made us think you were a bot|you are using automation tools|press (?:&|and) hold',
    "you don['’]t have permission to access|using a security service to protect|you(?: have|['’]ve) been blocked",
    'you are seeing this because|request unsuccessful|the requested url was rejected|your request is being verified|verifying your browser',
    '(?:ray|incident) id\\b|reference #[\\d.]|enter the characters you see|ddos protection by',
    'dass sie (?:ein mensch|kein roboter) sind|que vous (?:êtes (?:un )?humain|n.êtes pas un robot)|que (?:eres|es) (?:un )?(?:ser )?humano',
  ),
  hint: /your browser will redirect|(?:may take|allow up to) (?:a few|\d+) seconds|automated (?:requests|traffic|access)/,
  markup:
    /_cf_chl_opt|cf-browser-verification|id="(?:challenge-(?:form|running|stage|error-text)|cf-error-details|px-captcha)"|captcha-delivery\.com|_Incapsula_Resource\?[CS]W[U]|awswaf\.com|anubis_challenge|\/errors\/validateCaptcha|class="(?:cf-turnstile|g-recaptcha|h-captcha)/,
};

const MISSING = [
  "(?:(?:the|this|that) )?(?:requested )?(?:page|file|article|content|post|product|document|resource)? ?(?:was |is )?(?:not|cannot be|can['’]?t be|could not be|couldn['’]t be) found",
  "(?:(?:the|this|that) )?page (?:does not|doesn['’]t|no longer) exists?|(?:this )?page (?:is )?(?:not|isn['’]t|no longer) available|nothing (?:was )?found",
  "we (?:can['’]?t|cannot|could not|couldn['’]t) find (?:that|this|the) page.*",
  '(?:die |diese )?(?:seite|artikel|inhalt)? ?(?:wurde |konnte )?(?:leider )?nichts? gefunden(?: werden)?|page (?:introuvable|non trouvée)',
  'p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)|nie znaleziono strony|strona nie została znaleziona',
  'sidan (?:hittades inte|kunde inte hittas)|страница не найдена|ページが見つかりません(?:でした)?|页面(?:不存在|未找到)|找不到(?:页面|網頁)',
].join('|');
const STATUS = '(?:(?:http )?(?:error|fehler|erreur|errore|erro) )?\\(?404\\)?(?: error| page)?';

export const NOT_FOUND: Signs & { markup: RegExp } = {
  title: whole(STATUS, `(?:(?:w?h?oops|sorry|error|${STATUS})\\W+)?(?:${MISSING})(?:\\W+${STATUS})?`),
  sentence: unquoted(
    "(?:page|url|content|article|file|resource) (?:that )?you(?: are|['’]re| were| have|['’]ve)? (?:looking for|requested|tried|trying to|asked for)",
    "(?:this|that|the requested) (?:page|url|article)\\b.{0,120}?(?:not|n['’]t|no longer) (?:be )?(?:found|exist|available)",
    "we (?:can['’]?t|cannot|could not|couldn['’]t|were unable to) (?:seem to )?find (?:that|this|the page|what you)|nothing was found at this",
    '(?:gesuchte|angeforderte|gewünschte|aufgerufene|diese) seite.{0,60}(?:nicht|leider)|(?:cette page|la page (?:que vous|demandée)).{0,60}(?:pas|plus|introuvable)',
    'p[aá]gina (?:que (?:buscas?|estás? buscando|você procura)|solicitada|richiesta|che stai cercando)',
  ),
  hint: /^(?:(?:we.+re )?sorry|w?h?oops|unfortunately|leider|désolé|lo sentimos)\b|\b(?:go|return|head|back) (?:back )?(?:to )?(?:the |our )?home|try (?:a |the |using the )?search|check the (?:url|address)|zur startseite/,
  markup: /(?:^|\s)(?:error-?404|page-404|not-found)(?:\s|$)/,
};

const SIGN_IN = '(?:log|sign)[ -]?(?:in|on)';

export const LOGIN: Signs = {
  title: whole(
    `(?:please |member |user |customer |account )?${SIGN_IN}(?: required| page| or (?:sign up|register)| to (?:continue|view|read|your|see).{0,30}| to \\S+)?`,
    'authentication required|(?:members|subscribers)[ -]only|password (?:protected|required)|protected: .*|sign up|welcome back',
    'anmelden|anmeldung(?: erforderlich)?|einloggen|connexion|se connecter|inicia(?:r)? sesi[oó]n|entrar|accedi|inloggen|zaloguj się|logga in|вход|ログイン|登录|로그인',
  ),
  sentence: unquoted(
    `(?:must|need to|have to) (?:be )?(?:(?:logged|signed)[ -]in|${SIGN_IN})(?: first)?(?:\\W*$| (?:to|before you can) (?:continue|view|see|read|access|do that))`,
    `(?:${SIGN_IN}|subscribe)(?: or [\\w ]{3,25})? to (?:continue|view|see|read|access|keep reading|your account)`,
    '(?:only available|available only|restricted|reserved) (?:to|for) (?:registered|logged|members|subscribers)|is password.protected',
    'melden sie sich an, um|müssen (?:angemeldet|eingeloggt) sein(?!, um einen komm)',
    'connectez-vous pour|devez être connecté|inicia sesión para|debes iniciar sesión',
  ),
};

const LOADING_WORDS = [
  'loading|please wait|wird geladen|lädt|bitte warten|chargement|veuillez patienter|cargando|caricamento|carregando|a carregar',
  'bezig met laden|laddar|indlæser|ladataan|ładowanie|wczytywanie|načítání|načítám|betöltés|se încarcă|yükleniyor|memuat|đang tải',
  'загрузка|завантаження|зареждане|φόρτωση|טוען|جاري? التحميل|جارٍ التحميل|در حال بارگذاری|लोड हो रहा|กำลังโหลด',
].join('|');

/** What marks a loading message whose words are not known. */
export const LOADING: Record<'ellipsis' | 'name', RegExp> = {
  ellipsis: /(?:…|\.\.\.|。。。)$/,
  name: /(?:^|[\s_-])(?:loading|(?:pre)?loader|spinner|splash)(?:$|[\s_-])/i,
};

export const NEEDS_SCRIPT: RegExp = unquoted(
  `^(?:${LOADING_WORDS})(?:[^a-z].{0,24})?$|^.{0,12}(?:読み込み中|読込中|加载中|載入中|正在加载|正在載入|로딩 ?중|불러오는 중).{0,12}$|^please enable it`,
  '(?:enable|activate|turn on|requires?|need) javascript|without javascript|javascript (?:is |must be |seems to be )?(?:required|disabled|not (?:available|enabled)|enabled)',
  'javascript (?:aktivier|ist deaktiviert)|(?:aktivieren sie|activer|activez|activa|habilita) (?:bitte )?javascript',
);

export const REDIRECT_NOTICE: RegExp =
  /redirect|moved|click here|follow (?:this|the) link|weiter(?:ge)?leit|umgezogen|redirig|please wait/;

const COOKIES = [
  'cookie|ciastecz|süti|eväste|küpsis|sīkdat|slapuk|kolačić|piškot|çerez|kakor|informasjonskapsl|куки|кукі|бисквитк|колачи',
  'クッキー|쿠키|คุกกี้|עוגיות|تعريف الارتباط|کوکی|कुकी',
].join('|');
const PERSONAL_DATA = [
  'personal (?:data|information)|personenbezogene|tracking|données personnelles|datos personales|dati personali|dados pessoais',
  'persoonsgegevens|personuppgift|dan\\S+ osobow|персональн\\S+ дан|個人情報|个人信息|개인정보',
].join('|');

export const CONSENT: Record<'subject' | 'topic' | 'title' | 'accept' | 'document' | 'acceptName' | 'box', RegExp> = {
  /** What consent is asked for. */
  subject: new RegExp(`${COOKIES}|${PERSONAL_DATA}`),
  /** Any paragraph of a notice. */
  topic: new RegExp(
    `${COOKIES}|${PERSONAL_DATA}|consent|privac|privat|partner|partenaire|personali[sz]|advertis|\\bads\\b|publici|werbung|datenschutz|einwillig|zustimm|\\baccept|\\breject`,
  ),
  title: whole(
    'before you continue.*|we (?:value|care about|respect) your privacy|your privacy(?: choices)?|(?:cookie )?consent(?: required)?|we use cookies',
    'bevor (?:sie|du) .*(?:fortf|weiter).*|(?:cookies? )?zustimm(?:en|ung)|avant de continuer.*|avant d.accéder.*|antes de (?:continuar|ir a).*|prima di continuare.*|voordat je (?:verder|door).*',
  ),
  /** The label of the control that gives consent. */
  accept: new RegExp(
    [
      '\\b(?:accept|agree|allow (?:all|cookies)|i consent|akzeptier|zustimm|stimme zu|einverstanden|annehmen|acept|accett|aceit|concordo',
      'akkoord|godkän|godta|hyväksy|akcept|zaakcept|zgadzam|souhlas|súhlas|přijm|elfogad|kabul|prihva|sprejm|sutinku|piekrīt|nõustu|setuju|terima)',
      'chấp nhận|đồng ý|принять|принимаю|соглас|прийня|погодж|приема|αποδ[οέ]χ|συμφων|同意|接受|承諾|동의|수락|ยอมรับ|قبول|أوافق|موافق|מסכים|אישור|स्वीकार',
    ].join('|'),
  ),
  /** A link with such a label leads to a text, and accepts nothing. */
  document: /agreement|acceptable|acceptance|policy|terms|соглашение/,
  acceptName: /accept|agree/i,
  box: /consent|gdpr|onetrust|cookiebot|didomi|usercentrics|(?:^|[\s_-])cmp|cookie[_-]?(?:banner|bar|notice|wall|modal|dialog|popup|overlay|law)/i,
};
