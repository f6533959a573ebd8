"""For each format, a small valid input that uses many of its constructs. They are model-written."""

ENGLISH = (
    "Mr. O'Neil said: \"It's 3:30 p.m. on May 5th, 2020 (I think)[1].\" I paid $1,200.50, two "
    "hundred and five yuan, 20% off, for 1/2 kg and 5-6 km... u r sooo late lol :) See "
    "https://a.com/b?c=1, www.x.org, a.b@c.de, C:\\a\\b, /usr/bin, f(x) = 2x + 1, $a^2$, {name}, "
    "%1$s, <b>x</b>, `code`, &#38; +1-555-0100, U.S.A. 👍🏽 e\u0301!\n- a **bold** [link](x) _y_\n"
    "> {n, plural, one {# cat} other {# cats}}\n```\nx\n```\n| a | b |\n|-|-|\n1. one and a half"
)
CHINESE = (
    "王先生说：“我2020年5月5日下午三点半到（大概）。”这件衣服一千二百零五块五，打八折，百分之二十，"
    "三分之一，第3名，两到三公里，13800138000……《故宮》很好哈哈 iPhone 15 Pro、１２．５％！\n"
    "【注】你好吗？我不是没去,老李 和 Tom·Smith在1,000.5万元～"
)
SPOKEN_ENGLISH = (
    "uh i i want want to um pay two hundred and five dollars at three thirty oh five double "
    "seven point five on may the fifth you know 12 a b c dot com [noise] not the stay shun"
)
SPOKEN_CHINESE = "嗯那个我我想想要呃两百零五块五三点半幺三八百分之二十五月五号12不去火车占[noise]"
HTML = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>A &amp; b</title><script>'
    "a<b</script></head><!-- c --><p class='x'>Go <a href=x title=\"It &#38; I\">to <b>it</b></a>"
    '&#x26;&nbsp;<img alt="A cat"><br> (now) <span translate="no">x</span>.</p><pre> a\n</pre>'
    "<ul><li>One<li><code>x</code> two</ul><![CDATA[x]]><?x?>"
)
XML = (
    '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a x="1"><p>Go <b>to</b> &#38;&#x26;'
    "&amp; <x/> it.</p><!-- c --><![CDATA[A <b> c]]><n:q y='2'>Hi</n:q></a>"
)
MARKDOWN = (
    "---\na: b\n---\n# Title {#x}\n\nA *b* **c** `d` [e](f 'g') ![h][i] <j@k.l> <kbd>m</kbd> &#38; "
    "\\* $n$ ~~o~~ [^1] [[p]] {{ q }} {% r %}  \nnext\n\n> - [ ] s\n>   1. t\n\n| a | b |\n|-|-|\n"
    "| c | d\\| |\n\n```x\ny\n```\n\n<div>z</div>\n\n[i]: http://a.b\n[^1]: Note\n\n$$x$$\n"
)
TEXT = "A line that is\nwrapped here.\r\n\n  - An item\n\tand 2 cells\n"
SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}- <i>Go to</i> the\n- JOHN: [music] ♪ shop\n\n"
    '2\n00:00:02,600 --> 00:00:04,000\n<font color="red">and then...</font> (sighs) home.\n\n'
)
VTT = (
    "WEBVTT\n\nNOTE x\n\nid\n00:01.000 --> 00:02.000 line:0\n<v Al>Go <c.a>to</c> &#38; "
    "<00:01.500>the\n\n00:00:02.100 --> 00:00:03.000\n<ruby>a<rt>b</rt></ruby> shop.\n\n"
)
ASS = (
    "[Script Info]\nTitle: x\n\n[Events]\nFormat: Layer, Start, End, Style, Text\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,A,{\\i1}Go{\\i0} to\\Nthe\\h{\\k20}shop\n"
    "Dialogue: 0,0:00:02.10,0:00:03.00,A,{\\p1}m 0 0{\\p0}now.\n"
)
JSON = (
    '{"@@locale": "en", "a": "Hi {name}, <b>go</b> %s\\n\\u00e9 $t(x) @:y | z", "b": [1, 2.5e3, '
    'null, {"c": "{n, plural, =0 {No cat} other {# cats}}"}], "@a": {"description": "x"}, // c\n'
    '"d": "&Open {{e}} &#38;"}'
)
PO = (
    'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: zh\\n"\n'
    '"Plural-Forms: nplurals=1; plural=0;\\n"\n\n# c\n#, c-format\nmsgctxt "x"\nmsgid "_Go %s\\t"\n'
    '"on"\nmsgstr "去"\n\nmsgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] ""\n\n#~ msgid "a"\n'
)
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="zh"><body><group>'
    '<trans-unit id="1"><source>Go <g id="2">to</g> <x id="3"/><bpt id="4">b</bpt>it<ept id="4">c'
    '</ept> %s &#38;</source></trans-unit><trans-unit id="5"><source>Hi</source><target>你好'
    "</target></trans-unit></group></body></file></xliff>"
)
DOCX = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
    "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Go 1</w:t><w:tab/></w:r><w:hyperlink><w:r><w:t>to it</w:t>"
    '</w:r></w:hyperlink><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:bookmarkStart/><w:r>'
    '<w:fldChar w:fldCharType="end"/><w:br/></w:r></w:p></w:body></w:document>'
)
TSV = 'zh\ten\n你好 1\tHello "you" 1\r\n\n谢谢\tThanks\n'
CSV = 'zh,en\n你好 1,"Hello, ""you""\n1"\r\n\n谢谢,Thanks;\n'
JSON_LINES = '{"translation": {"zh": "好", "en": "Hi\\n"}, "n": [1]}\n{"zh": "是", "en": "Yes"}\n'
TMX = (
    '<?xml version="1.0"?><tmx><header srclang="zh"/><body><tu><tuv xml:lang="zh"><seg>你<ph>x</ph>'
    '好&#38;</seg></tuv><tuv xml:lang="en-US"><seg><hi>Hi</hi> 1</seg></tuv></tu></body></tmx>'
)
PLF = (
    "((('a',-0.5,1),('b c',1e-1,-2,2),),(('*EPS*',0,1),(\"d'\", [0.2, 1], 1)),"
    " (('\\'e',{'am': -1, 'lm': .5},1),),)"
)
NETWORK = '[{"a": 0.6, "b c": 4e-1}, {"": 0.9, "d\\u00e9": 0.1, "e": 0}, {"<eps>": 1}]'
