/** "Always", "never", "from now on", "remember", "don't use", "I prefer" and "I told you", in widely used languages. */

/** Without accents, since people often leave them out. */
const LATIN_SCRIPT = [
  // German and Dutch
  /\b(?:immer(?! (?:noch|wieder))(?<!noch immer|use immer|with immer)|nie(?:mals)?(?= (?:wieder|mehr|direkt|ohne|auf|in|den|die|das|mit)\b)|niemals|ab (?:jetzt|sofort)|in zukunft|(?:zu)?kunftig|merke? dir|denke? dran|grundsatzlich|jedes ?mal|(?:verwende|benutze|nutze|nimm|schreibe?)\b.{0,60}\b(?:keine?n?|nie|nicht|statt|anstatt)|bitte keine?|wir (?:verwenden|benutzen|nutzen)|ich (?:bevorzuge|mag keine?|will keine?|mochte keine?)|(?:schon|doch|dir) gesagt|altijd|nooit|voortaan|vanaf nu|onthoud|gebruik geen)\b/,
  // Spanish, Portuguese and Italian
  /\b(?:siempre|sempre|nunca|jamas|a partir de (?:ahora|agora|hoy|hoje)|en adelante|em diante|daqui (?:pra|para) frente|d.ora in (?:poi|avanti)|recuerda|acuerdate|lembre|ricorda(?:ti)?|no (?:uses|utilices|hagas|pongas|agregues|vuelvas a|me gustan?)|nao (?:use|utilize|faca|adicione|gosto)|non (?:usare|\w+re mai|mi piac\w+)|mai piu|prefiero|prefiro|preferisco|usamos|usiamo|cada vez que|toda vez que|ogni volta|te (?:dije|he dicho)|ja (?:te )?(?:disse|falei)|ti ho (?:gia )?detto)\b/,
  // French
  /\b(?:toujours(?! pas)|jamais|desormais|dorenavant|a partir de maintenant|a l.avenir|souviens.toi|rappelle.toi|retiens|n.utilise (?:pas|plus)|arrete de|je prefere|je n.aime pas|on utilise|chaque fois|t.ai (?:deja )?dit)\b/,
  // Polish, Czech, the Nordic languages and Turkish
  /\b(?:zawsze|nigdy|od teraz|(?:za)?pamietaj|nie uzywaj|vzdy|nikdy|nepouzivej|all?tid|aldri[g]?|fran och med nu|fremover|her zaman|daima|asla|bundan sonra|unutma|kullanma)\b/,
  // Indonesian and Vietnamese
  /\b(?:selalu|jangan (?:pernah|gunakan|pakai)|mulai sekarang|luon|bao gio|tu (?:nay|gio|bay gio)|hay nho)\b/,
];

const OTHER_SCRIPTS = [
  // Russian and Ukrainian
  /всегда|никогда|впредь|отныне|в дальнейшем|на будущее|с этого момента|запомни|не используй|больше не|каждый раз|предпочитаю|мы используем|не люблю|я же (?:говорил|просил|сказал)|завжди|ніколи|відтепер|запам.ятай|не використовуй/,
  // Chinese
  /以[后後]|今[后後]|[从從][现現]在|[总總]是|始[终終]|永[远遠]|一律|每次|[记記][住得]|不要(?:再|使?用)|[别別](?:再|用)|禁止|必[须須]|[务務]必|[统統]一(?:使?用)|不喜[欢歡]|我[说說][过過]/,
  // Japanese
  /常に|必ず|今後|これから[はも]|次回から|毎回|絶対に?|いつも|覚えて|使わない|しないで|ないこと|ようにして|言った(?:よ|でしょ|はず)/,
  // Korean
  /항상|절대|앞으로|이제부터|반드시|매번|무조건|기억해|지 ?마|말했잖/,
  // Arabic, Persian, Hebrew, Hindi and Thai
  /دائم|[أا]بدا|من الآن|تذكر|لا تستخدم|همیشه|هرگز|از این به بعد|תמיד|לעולם|מעכשיו|हमेशा|कभी|अब से|याद रख|เสมอ|ห้าม|ทุกครั้ง/,
];

export function hasForeignCue(sentence: string): boolean {
  const text = sentence.toLowerCase();
  if (!/[^ -~]/.test(text)) return LATIN_SCRIPT.some((cue) => cue.test(text));
  const unaccented = text.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return OTHER_SCRIPTS.some((cue) => cue.test(text)) || LATIN_SCRIPT.some((cue) => cue.test(unaccented));
}
