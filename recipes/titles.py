"""Words that stand around names in the English, French, Dutch and German corpora, in lower case."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MALE = word_set("""
    mr mister sir lord master uncle father brother king prince duke count earl baron squire pa papa
    signor signore don citoyen monsignor m monsieur monseigneur sieur maître père oncle frère roi
    duc comte vicomte marquis chevalier abbé curé grand-père heer mijnheer meneer oom vorst graaf
    herr herrn onkel ohm vater bruder könig""")
FEMALE = word_set("""
    mrs ms miss madam lady mistress dame aunt mother sister queen princess duchess countess widow
    mamma mama granny grandmother signora madame mademoiselle mme mlle mère tante sœur reine
    princesse duchesse comtesse marquise baronne maman grand-mère mevrouw juffrouw freule vorstin
    gravin frau fräulein jungfer mutter schwester königin gräfin""")
OTHER_TITLES = word_set("""
    dr doctor prof professor captain capt colonel col general gen major sergeant lieutenant admiral
    inspector judge justice president senator sen governor gov mayor minister prime secretary pope
    bishop archbishop cardinal reverend rev parson hon emperor cousin sahib old young poor dear
    dearest little docteur capitaine commandant général président dauphin dauphine dokter kapitein
    majoor weledele vetter doktor kapitän hauptmann leutnant""")
MALE_PRONOUNS = word_set("he him his himself il")
FEMALE_PRONOUNS = word_set("she her hers herself elle")

ARTICLES = word_set("the a an this that my our i le la l' l’ les de den het 't")
# Inside a person's name, and inside any other.
PARTICLES = word_set("de du des d' d’ la della di da van von der den ten ter al bin .")
LINKS = PARTICLES | word_set("of for and the & l' l’ le et pour sur en")
# What follows one of these describes the phrase, and does not name it.
ATTACHING = word_set(
    "of who which in from with qui que qu' qu’ dont à au avec dans en chez met uit"
)
# "Madame de Lanty" is a name, but "la mère de Laurence" is none.
KIN = word_set("père mère frère sœur oncle tante grand-père grand-mère cousin maître")
GENITIVES = word_set("'s ’s ' ’")


def is_title(word: str) -> bool:
    return any(word.lower().removesuffix(".") in titles for titles in (MALE, FEMALE, OTHER_TITLES))


def gender_of(word: str) -> str:
    word = word.lower().removesuffix(".")
    if word in MALE or word in MALE_PRONOUNS:
        return "male"
    return "female" if word in FEMALE or word in FEMALE_PRONOUNS else ""
