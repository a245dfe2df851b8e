/** Words that steer or acknowledge, and name no task of their own, in the languages that people most often type. */

import { memoised } from "../../lib/memoised.ts";

const ENGLISH =
  "a again agree agreed ahead all alright also amazing and any anything approve approved are awesome be better both but by can carry " +
  "cheers commit continue cool correct could did do does done else everything exactly excellent fine finish first fix for from go " +
  "going good got great hello hey hi hm hmm i i'm idea if in indeed is it it's just k keep last left let let's lets lgtm like " +
  "look looks makes me more much next nice no nope now of off oh ok okay on once one option over perfect pick plan please pls " +
  "proceed push ready remaining rest resume retry right second seems sense ship should so sorry sound sounds start status step " +
  "steps still stop stopped sure task tasks thank thanks that that's the them then there these this those thx to too try up us " +
  "very wait was way we well were what what's where will with work worked working works would y ya yea yeah yep yes you your yup " +
  "b c d n pr changes give list show tell skip back little while bit really actually mean not phase part through";

/** Each way to say "go on". */
const GO_ON =
  "continue proceed resume weiter weitermachen fortfahren fortsetzen continúa continua continuar continúe sigue seguir siga " +
  "sigamos continuemos adelante prosigue procede continuez continuer continuons poursuis poursuivez reprends prossiga prosseguir " +
  "segue prosegui procedi avanti verder doorgaan fortsätt fortsæt fortsett jatka kontynuuj dalej pokračuj pokračujte devam " +
  "continuă folytasd συνέχισε lanjut lanjutkan teruskan tiếp продолжай продолжайте продолжи продолжить продолжаем продолжим дальше " +
  "далее продовжуй продовжуйте продовжити далі تابع استمر أكمل اكمل واصل ادامه המשך תמשיך जारी 계속 계속해 계속해줘 계속해주세요 " +
  "계속하세요 진행 진행해 진행해줘 진행해주세요 진행하세요 이어서";

const OTHER_LANGUAGES = [
  "ja nein bitte danke mach mache machen mal gut sehr passt genau klar alles los fahr fahre fort einfach jetzt das es und dann damit gerne super weiter geht's nochmal",
  "sí si vale por favor gracias dale hazlo bien bueno muy perfecto claro de acuerdo listo y con eso ahora puedes así",
  "oui non merci vas allez s'il te vous plaît plait stp svp d'accord parfait très bon c'est fais le ça et tu peux",
  "sim não obrigado obrigada pode vai vamos em frente faça isso certo beleza ótimo perfeito tá bom",
  "sì grazie per favore pure va bene perfetto fallo andiamo",
  "ga door maar graag alsjeblieft bedankt goed prima doe nee tack tak takk kör gärna kiitos kyllä",
  "nie proszę dzięki dziękuję dobrze zrób ano prosím díky evet hayır tamam lütfen et edin edelim teşekkürler da igen ναι",
  "iya silakan tolong oke terima kasih saja tục đi vâng được làm hãy nhé",
  "да нет давай давайте пожалуйста спасибо хорошо ок окей ладно отлично делай сделай это так и работу ні дякую добре будь ласка",
  "نعم حسنا حسناً من فضلك شكرا بله بده لطفا כן בבקשה תודה हाँ हां ठीक है रखें रखो आगे बढ़ो बढ़ें कृपया करो",
  "네 예 응 아니 좋아 좋아요 그래 해줘 해 줘 주세요 해주세요 고마워 감사합니다 부탁해",
].join(" ");

/** Made on first use: a session's start loads this file, and mostly has no prompt to read. */
const steering = memoised(() => new Set(`${ENGLISH} ${GO_ON} ${OTHER_LANGUAGES}`.split(" ")));
const goingOn = memoised(() => new Set(GO_ON.split(" ")));

/** Chinese, Japanese and Thai put no spaces between words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff]/;
const UNSPACED_GO_ON = /继续|繼續|接着|接著|続け|つづけ|続き|続行|進め|ต่อ/;
const UNSPACED_STEERING = new RegExp(
  `${UNSPACED_GO_ON.source}|好的|可以|谢谢|謝謝|没问题|沒問題|是的|执行|執行|开始|工作|任务|下去|下一步|麻烦|[请請好吧做对對嗯行了啊你]|` +
    "ください|下さい|お願い|おねがい|いたします|します|ありがとう|ございます|そのまま|それで|どうぞ|はい|了解|大丈夫|作業|です|[てをでねよ]|" +
    "ดำเนินการ|ทำ|เลย|ครับ|ค่ะ|ได้|ไป",
  "g",
);

export const READ_LENGTH = 400;

export function wordsOf(text: string): string[] {
  return text
    .slice(0, READ_LENGTH)
    .toLowerCase()
    .replaceAll("’", "'")
    .split(/[\s,.!?:;()"`/、。，！？¡¿،।…-]+/);
}

/** Roughly how many words say something about the work. */
export function contentWords(text: string): number {
  let count = 0;
  for (const word of wordsOf(text)) {
    // Such scripts say about a word in two characters.
    if (UNSPACED.test(word)) count += Math.ceil(word.replace(UNSPACED_STEERING, "").length / 2);
    else if (/[a-z\u00c0-\u1fff\uac00-\ud7af]/.test(word) && !steering().has(word)) count++;
  }
  return count;
}

/** "Yes", "go on" and "commit and push" steer the work under way and say nothing about it. */
export function isSteering(text: string): boolean {
  return contentWords(text) === 0;
}

/** "Add a pause/resume button" and "`--continue` hangs" speak of a thing of that name. */
const AS_A_NAME =
  /(?:\b(?:an?|the|add|fix|implement|test) (?:(?!and |then )\w+[ /])?|`|--)(?:resume|continue|proceed)\b/gi;

/** Whether it opens with "go on", whatever follows. */
export function saysGoOn(text: string): boolean {
  const opening = wordsOf(text.slice(0, READ_LENGTH).replace(AS_A_NAME, "a name")).slice(0, 4);
  return (
    opening.some((word) => goingOn().has(word) || UNSPACED_GO_ON.test(word.slice(0, 6))) ||
    /\b(?:go on|carry on|keep going|pick (?:it |this )?up|take over)\b/.test(opening.join(" "))
  );
}

/** Steering that asks for no act of its own, and so needs no place in the history. */
export function isAssent(text: string): boolean {
  return isSteering(text) && wordsOf(text).length < 5 && !/\d|\b(?:commit|push|pr|skip|stop|ship|not)\b/i.test(text);
}
