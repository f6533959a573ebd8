"""Surnames in Chinese characters and in Latin letters."""

from motet_shared.languages.replacements import parse_table

_BY_PINYIN = parse_table(
    """
    Ai=艾 An=安 Ao=敖 Bai=白柏 Bao=包鲍 Bi=毕 Bian=卞边 Bu=卜 Cai=蔡 Cao=曹 Cen=岑 Chai=柴 Chang=常
    Chen=陈谌 Cheng=程成 Chi=池迟 Chu=楚褚储 Cong=丛 Cui=崔 Dai=戴 Deng=邓 Di=狄 Diao=刁 Ding=丁
    Dong=董 Dou=窦 Du=杜 Duan=段 Fan=范樊 Fang=方房 Fei=费 Feng=冯封 Fu=傅付符 Gan=甘 Gao=高 Ge=葛盖
    Geng=耿 Gong=龚宫巩 Gu=顾谷古 Guan=关管 Gui=桂 Guo=郭 Han=韩 Hao=郝 He=何贺 Hong=洪 Hou=侯 Hu=胡
    Hua=华花 Huang=黄 Huo=霍 Ji=纪季吉冀姬 Jia=贾 Jian=简 Jiang=江姜蒋 Jiao=焦 Jin=金靳 Jing=景荆
    Ju=鞠 Kang=康 Ke=柯 Kong=孔 Kou=寇 Kuang=邝匡 Lai=赖 Lan=兰蓝 Lang=郎 Lei=雷 Leng=冷 Li=李黎厉
    Lian=连廉 Liang=梁 Liao=廖 Lin=林蔺 Ling=凌 Liu=刘柳 Long=龙 Lou=娄 Lu=陆卢鲁路芦 Lü=吕 Luan=栾
    Luo=罗骆 Ma=马 Mai=麦 Mao=毛茅 Mei=梅 Meng=孟蒙 Mi=米 Miao=苗缪 Min=闵 Mo=莫 Mou=牟 Mu=穆 Ni=倪
    Nie=聂 Ning=宁 Niu=牛 Ou=欧区 Pan=潘 Pang=庞 Pei=裴 Peng=彭 Piao=朴 Pu=蒲 Qi=齐祁戚 Qian=钱
    Qiao=乔 Qin=秦覃 Qiu=邱仇裘丘 Qu=曲屈瞿 Ran=冉 Rao=饶 Ren=任 Rong=荣 Ruan=阮 Sang=桑 Sha=沙
    Shan=单 Shang=尚商 Shao=邵 She=佘 Shen=沈申 Sheng=盛 Shi=石史施 Shu=舒 Song=宋 Su=苏 Sui=隋
    Sun=孙 Tan=谭 Tang=唐汤 Tao=陶 Teng=滕 Tian=田 Tong=童佟 Tu=涂屠 Wan=万 Wang=王汪 Wei=魏韦卫
    Wen=文温闻 Weng=翁 Wu=吴武伍邬巫 Xi=席奚习 Xia=夏 Xiang=向项 Xiao=肖萧 Xie=谢解 Xin=辛 Xing=邢
    Xiong=熊 Xu=徐许 Xue=薛 Yan=严闫阎颜燕晏 Yang=杨 Yao=姚 Ye=叶 Yi=易 Yin=尹殷 Ying=应 You=尤游
    Yu=于余俞虞郁喻 Yuan=袁 Yue=岳乐 Zang=臧 Zeng=曾 Zha=查 Zhai=翟 Zhan=詹 Zhang=张章 Zhao=赵
    Zhen=甄 Zheng=郑 Zhong=钟仲 Zhou=周 Zhu=朱祝 Zhuang=庄 Zhuo=卓 Zong=宗 Zou=邹 Zuo=左
    """
)
"""The commonest comes first. Some have a reading of their own as a surname: 曾, 单, 解, 仇."""

_DOUBLE = parse_table(
    """
    Ouyang=欧阳 Sima=司马 Zhuge=诸葛 Shangguan=上官 Dongfang=东方 Situ=司徒 Murong=慕容 Xiahou=夏侯
    Huangfu=皇甫 Linghu=令狐 Yuchi=尉迟 Gongsun=公孙 Zhangsun=长孙 Duanmu=端木 Nangong=南宫
    """
)

_OTHER_ROMANISATIONS = parse_table(
    """
    Lee=李 Wong=黄 Chan=陈 Cheung=张 Leung=梁 Lau=刘 Lam=林 Lim=林 Ng=吴 Ho=何 Chow=周 Chou=周
    Tsai=蔡 Hsu=许 Yeung=杨 Kwok=郭 Chiang=蒋 Lv=吕 Kim=金 Choi=崔 Nguyen=阮 Young=扬 King=金
    """
)

_FOREIGN = parse_table(
    """
    Adams=亚当斯 Allen=艾伦 Anderson=安德森 Bailey=贝利 Baker=贝克 Bell=贝尔 Bennett=贝内特
    Bird=伯德 Bishop=毕晓普 Black=布莱克 Bond=邦德 Brooks=布鲁克斯 Brown=布朗 Bush=布什
    Butler=巴特勒 Charles=查尔斯 Campbell=坎贝尔 Carpenter=卡彭特 Carter=卡特 Clark=克拉克 Cole=科尔
    Collins=柯林斯 Cook=库克 Cooper=库珀 Cox=考克斯 Davis=戴维斯 Edwards=爱德华兹 Evans=埃文斯
    Field=菲尔德 Fisher=费希尔 Ford=福特 Foster=福斯特 Fox=福克斯 Frost=弗罗斯特 Garcia=加西亚
    Gates=盖茨 Gordon=戈登 Graham=格雷厄姆 Grant=格兰特 Gray=格雷 Green=格林 Hall=霍尔
    Hamilton=汉密尔顿 Harris=哈里斯 Harrison=哈里森 Hill=希尔 Howard=霍华德 Hawkins=霍金斯
    Hughes=休斯 Hunt=亨特 Jackson=杰克逊 James=詹姆斯 Johnson=约翰逊 Jones=琼斯 Jordan=乔丹
    Kelly=凯利 Kennedy=肯尼迪 Knight=奈特 Lane=莱恩 Lewis=刘易斯 Lopez=洛佩斯 Marshall=马歇尔
    Martin=马丁 Martinez=马丁内斯 Mason=梅森 Meyer=迈耶 Miller=米勒 Mitchell=米切尔 Moore=摩尔
    Morgan=摩根 Morris=莫里斯 Murphy=墨菲 Nelson=纳尔逊 Page=佩奇 Palmer=帕尔默 Parker=帕克
    Patel=帕特尔 Peterson=彼得森 Phillips=菲利普斯 Porter=波特 Powell=鲍威尔 Price=普赖斯 Reed=里德
    Rice=赖斯 Richardson=理查森 Roberts=罗伯茨 Robinson=罗宾逊 Rodriguez=罗德里格斯 Rogers=罗杰斯
    Rose=罗斯 Russell=拉塞尔 Sanders=桑德斯 Schmidt=施密特 Scott=斯科特 Sharp=夏普 Simpson=辛普森
    Singh=辛格 Smith=史密斯 Snow=斯诺 Stewart=斯图尔特 Stone=斯通 Swift=斯威夫特 Taylor=泰勒
    Thomas=托马斯 Thompson=汤普森 Turner=特纳 Walker=沃克 Ward=沃德 Watson=沃森 West=韦斯特
    White=怀特 Williams=威廉姆斯 Wilson=威尔逊 Wolf=沃尔夫 Wood=伍德 Woods=伍兹 Wright=赖特
    Ito=伊藤 Kato=加藤 Kimura=木村 Kobayashi=小林 Nakamura=中村 Sato=佐藤 Suzuki=铃木 Takahashi=高桥
    Tanaka=田中 Watanabe=渡边 Yamada=山田 Yamamoto=山本 Yoshida=吉田
    """
)

CHINESE_SURNAMES = {
    **{character: latin for latin, characters in _BY_PINYIN.items() for character in characters},
    **{han: latin for latin, han in _DOUBLE.items()},
}
"""The Pinyin of each Chinese surname."""

IN_LATIN = CHINESE_SURNAMES | {han: latin for latin, han in _FOREIGN.items() if han != "小林"}
"""Chinese and foreign surnames, by their characters. 小林 is more often a young Mr. Lin."""

IN_CHINESE = {
    latin.lower(): han
    for latin, han in (
        {latin: characters[0] for latin, characters in _BY_PINYIN.items()}
        | _DOUBLE
        | _OTHER_ROMANISATIONS
        | _FOREIGN
    ).items()
}
"""The usual characters of a surname, by its Latin letters in lower case."""

GIVEN_NAME_CHARACTERS = frozenset(
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉建国志文晓小梅兰雪慧婷宇浩凯"
    "健俊帆旭宁龙林欣佳怡琳颖倩晶洁莉云峰波斌亮成东海江山春秋冬庆永德荣福祥瑞新民忠义仁智信立卫振兴"
    "家嘉子梓涵轩然思雨诗梦瑶琪璐薇蕾丹凤珍琴淑惠美雅婉月阳晨昊天博毅鑫飞翔松柏楠森泽清源宏鸿光耀"
    "锋钢威武雄豪良贵富宝金玮莹菲萌悦馨妍娇媛茜芸蓉莲菊花香翠爱琼珊瑜璇露虹青君安康乐大少一亚学"
)


def split_name(name: str) -> tuple[str, str]:
    """A Chinese full name as its surname and given name."""
    length = 2 if name[:2] in CHINESE_SURNAMES else 1
    return name[:length], name[length:]
