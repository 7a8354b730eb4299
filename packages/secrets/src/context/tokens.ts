import { type Span, tailSpan } from "./span.ts";

// Where a format has a group, the group is the secret and what comes before it stays readable.
const formats = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b|ABSK[A-Za-z\d+/=]{60,}|LTAI[A-Za-z\d]{12,}/, // AWS, Alibaba
  /gh[pousr]_\w{20,}|github_pat_\w{22,}|gl(?:pat|dt|rt|ptt|cbt|ft|soat|oas|agent|imt)-[\w.-]{20,}/, // GitHub, GitLab
  /(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[\w-]{9,}/, // Slack
  /[sr]k_(?:live|test|prod)_\w{10,}|whsec_[\w+/=]{20,}|sq0(?:atp|csp)-[\w-]{22,}|shp(?:at|ca|pa|ss)_[a-f\d]{32}/, // Stripe, Square, Shopify
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|sk[-_][A-Za-z\d]{20,}/, // Anthropic, OpenAI and their likes
  /(?:hf|gsk|r8|npm|api_org|lin_api|ntn|secret|sbp|do[opr]_v1|nfp|rubygems|pcsk|vcp)_[A-Za-z\d]{30,}|(?:xai|pplx)-[A-Za-z\d]{40,}/,
  /(?:sb_secret|dckr_pat|glsa|figd|lsv2_[ps][tk]|pscale_(?:pw|tkn|oauth)|sntry[su]|glc)_[\w+/=-]{24,}|(?:tskey|nvapi|xkeysib|PMAK)-[\w-]{24,}/,
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{40,}/, // Google
  /pypi-Ag[\w-]{30,}|hv[sbr]\.[\w-]{24,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}|dapi[a-f\d]{32}|ATATT[\w=-]{40,}|AKCp[A-Za-z\d]{60,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w.-]*[\w-]|eyJ[\w-]{8,}\.eyJ[\w-]{8,}/, // JWT, also unsigned or cut
  /SG\.[\w-]{16,}\.[\w-]{16,}|SK[a-f\d]{32}\b|key-[a-f\d]{32}\b|[a-f\d]{32}-us\d\d?\b/, // SendGrid, Twilio, Mailgun, Mailchimp
  /[\w.~-]{3}[78]Q~[\w.~-]{31,}|[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{20,}/, // Azure
  /(?:bot)?\d{8,10}:AA[\w-]{30,}|[MNO][\w-]{23,25}\.[\w-]{6}\.(?=[\w-]{0,30}\d)[\w-]{27,}/, // Telegram, Discord
  /AGE-SECRET-KEY-1[A-Z\d]{50,}|LS0tLS1CRUdJTiB(?:QUklW|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[\w+/=]+/, // age, PEM in base64
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})|discord(?:app)?\.com\/api\/webhooks\/(\d+\/[\w-]{20,})/,
  /webhook\.office\.com\/webhookb2\/([\w@/-]{20,})|hooks\.zapier\.com\/hooks\/catch\/([\w/]{8,})/,
];

// A token starts a word, or follows an escape such as `\n`, `%20` or a terminal colour.
const token = new RegExp(
  String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,8}m|[^\w-]-|^-))(?:${formats.map(({ source }) => source).join("|")})`,
  "g",
);

// Compiling the formats takes longer than masking a usual command, which has no word this long.
const mayHoldToken = /[\w-]{14}|hook|Q~/;

/** Tokens that are known by their shape. */
export const findTokens = (text: string): Span[] =>
  mayHoldToken.test(text) ? Array.from(text.matchAll(token), tailSpan) : [];
