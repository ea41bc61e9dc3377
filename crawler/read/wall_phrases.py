"""What walls say, in the web's commonest languages. All patterns are for lower-case text."""
# ruff: noqa: E501 - a pattern is easier to read whole

import re


def _any_of(phrases: str) -> re.Pattern[str]:
    """Each line holds alternatives."""
    return re.compile("|".join(line.strip() for line in phrases.strip().splitlines()))


# Whole titles and headings, or one part of them.
NOTICE_TITLE = _any_of(r"""
    just a moment|one moment|one more step|attention required|pardon our interruption|captcha (check|page|required)
    access (to this page has been |is )?(denied|blocked|restricted)|forbidden|too many requests
    (security|bot|browser|robot) (check(point)?|verification|challenge)|client challenge
    human verification|verification required|request (rejected|blocked|unsuccessful)|ddos-guard
    are you (a )?(robot|human)|you are being redirected|redirecting|you have been blocked
    einen moment|nur einen moment|un instant|un momento|um momento|один момент|请稍候
    zugriff verweigert|accès refusé|acceso denegado|acesso negado|accesso negato|доступ запрещ.н
    (安全|人机|访问)验证|验证码|しばらくお待ちください|вы не робот
    ((http )?(error|erreur|fehler|erro|errore|błąd|ошибка) )?(40[134]|410|429|503)( error)?
    (error )?(40[34] )?((page|file|article|content|resource|document) )?(not found|forbidden)( 404)?|nothing found|service unavailable
    (404 )?((seite|page|p[aá]gina|recurso) )?(nicht gefunden|introuvable|non trouvée?|n(o|ão) encontrad[oa]|non trovat[ao])
    (404 )?((pagina|страница|stránka|sayfa|sidan|siden) )?(niet gevonden|не найден[ао]?|nenalezena|bulunamadı|hittades inte|ikke fun[dn]et)
    (before you continue|bevor sie zu \w+ weitergehen|avant d'accéder|antes de ir a)( to)?( \w+){,2}
""")

CHALLENGE = _any_of(r"""
    (verify|verifying|confirm|prove|making sure|make sure|know) (that )?you( are|'re) (not )?(a )?(human|robot|bot)
    checking (your browser|if the site connection)|verifying your browser|press (&|and) hold
    (unusual|suspicious|automated) (traffic|activity|requests) from your|think you were a bot
    (enable|turn on) (javascript|js|cookies)( and [\w ]{,30})? (to|before|and (then )?re)|please enable (js|javascript)
    javascript is (required|disabled)|(complete|solve) the (security check|captcha|challenge)
    you don't have permission to access|requested url was rejected|you have been blocked
    why (have i been blocked|do i have to complete)|your (request|access|ip)[\w ]{,20} (been|was) (blocked|limited)
    incapsula incident|cloudflare ray id
    dass sie (ein mensch|kein (ro)?bot(er)?) sind|aktivieren sie javascript|ihr browser wird (über|ge)prüft
    que vous (êtes (bien )?(un )?humain|n'êtes pas un robot)|activer javascript
    que (eres|es|usted es) (un )?(ser )?humano|no (eres|es) un robot|você (é (um )?humano|não é um robô)
    (sei|essere) (un essere )?umano|non sei un robot|(je|u) (een mens|geen robot) bent|nie jesteś robotem|jesteś człowiekiem
    вы не робот|что вы человек|проверка (вашего )?браузера|включите javascript|robot olmadığınızı
    完成(安全|人机)?验证|您是真人|ロボットではない|人間であることを確認|로봇이 아[닙님]|사람인지 확인|لست روبوت
""")

NOT_FOUND = _any_of(r"""
    (th(e|is|at)|requested) (requested )?(page|article|url|content|resource)\b(?! of )[^.]{,50}(not (be )?found|(can't|couldn't) be found|does(n't| not) exist|no longer (exists|available)|is(n't| not) available|(has been|was) (re)?moved)
    (can't|cannot|couldn't|could not|unable to) (seem to )?find (th(e|is|at) page|what you)|nothing was found at
    (seite|artikel|inhalt)\b[^.]{,50}(nicht gefunden|existiert (leider )?nicht|nicht (mehr )?(verfügbar|vorhanden))
    page\b[^.]{,50}(introuvable|n'existe (pas|plus)|n'a pas été trouvée|n'est plus disponible)
    (página|recurso)\b[^.]{,50}(n(o|ão) (existe|se (ha )?encontr|(foi |fue )?encontrad|está disponi))|no (hemos podido|pudimos|podemos) encontrar la página
    pagina\b[^.]{,50}(non (esiste|è stata trovata|è (più )?disponibile)|bestaat niet|niet (worden )?gevonden)
    stron[ay]\b[^.]{,50}(nie istnieje|nie została znaleziona)|nie znaleziono strony|sidan (kunde inte hittas|finns inte)
    страниц[аы]\b[^.]{,50}(не найдена|не существует|удалена)|sayfa bulunamadı|sivua ei löy|halaman tidak ditemukan
    (页面|网页|頁面).{,6}(不存在|未找到|已删除)|找不到.{,6}(页面|网页|頁面)|ページ[がは].{,4}(見つかりません|存在しません)|페이지를 찾을 수 없|الصفحة غير موجودة
""")

COOKIES = _any_of(
    r"cookie|(werbung|ads|advertising) [ua]nd tracking|çerez|eväste|куки|クッキー|쿠키|informasjonskaps|\bkakor|ملفات تعريف"
)
PURPOSES = _any_of(r"""
    consent|priva|personal|personnal|advertis|partner|partenaire|analy[stz]|publici|pubblici|anunci
    datenschutz|werbung|einwillig|zustimm|toestemming|advertenti|reklam|zgod|samtyck|samtykk|mainos
    реклам|соглас|同意|隐私|広告|동의|إعلان
""")
ACCEPT_CONTROL = re.compile(
    r"""(?:<(?:button|a)\b[^<>]*>(?:\s*<[^<>]*>){,3}|value=["'])[^<>"]{,25}?"""
    r"(?:accept(?!ed|ance)|agree|allow|consent|akzept|zustimm|stimme zu|einverstanden|acept|aceit|accett|akkoord"
    r"|akcept|zgadzam|godkänn|godta|hyväksy|kabul|souhlas|приня|соглас|同意|接受|동의|قبول)"
)

# The demand that cuts an article short.
GATE = _any_of(r"""
    (subscri|sign (in|up)|log ?in|register|account|member|unlock|trial)[^.]{,60}(to (continue|keep) reading|to read (the (full|rest)|this (article|story|post)|on\b))
    (continue|keep) reading[^.]{,60}(subscri|sign (in|up)|log ?in|register|account|trial)|subscribe to (continue|read|unlock)
    (article|story|content|post) is (only |exclusively )?(for|available (only )?(to|for)|reserved for|exclusive to) (\w+ )?(subscribers|members)
    reached your[\w ]{,20} (limit|free articles)|unlock this (article|story)|already a subscriber\?
    weiterlesen mit|mit \S+ weiterlesen|(jetzt|anmelden und|abonnieren und) (\w+ )?weiterlesen[^.]{,40}(abo|€|monat)|um (\w+ ){,3}(weiterzulesen|weiterlesen zu können)
    (nur|exklusiv) für (\w+ )?abonnent|(anmelden|abonnieren|testen) und weiterlesen|sie haben bereits ein (\S*)abo
    pour lire la suite|réservée? aux abonné|il vous reste \S+ ?% |pour (continuer|poursuivre) (à lire|la lecture|votre lecture)
    para (seguir|continuar) (leyendo|lendo|a ler)|exclusivo para (suscriptores|assinantes)|solo para suscriptores
    per continuare a leggere|riservato agli abbonati|abbonati per leggere
    (om )?verder (te )?lezen\?|om verder te lezen|alleen voor abonnees|aby (prze)?czytać dalej|(tylko )?dla (prenumeratorów|subskrybentów)
    för att (läsa vidare|fortsätta läsa)|for (at|å) l[æe]se videre|(kun )?for abonnenter|vain tilaajille
    чтобы (продолжить чтение|читать дальше|дочитать)|только (для )?подписчик|доступ\w+ по подписке
    (订阅|登录|付费|訂閱|登入).{,8}(继续阅读|阅读全文|繼續閱讀|閱讀全文)|有料(会員)?(限定)?記事|会員限定(記事|です)|続きを(読む|お読み).{,12}(登録|ログイン)|유료 ?(회원|구독자) ?전용
""")
OFFER = _any_of(r"""
    subscri|\babon|\babo\b|abbona|suscri|assina|prenumer|подпис|订阅|訂閱|会員|구독|log ?in|sign in|anmelden
""")
