"""How to write characters in LaTeX with nothing but its kernel."""


def _commands(pairs: str) -> dict[str, str]:
    return {pair[0]: f"\\{pair[1:]}" for pair in pairs.split()}


MATH = (
    _commands(
        """αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda
        μmu \u00b5mu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi
        ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
        ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ⋆star ★star ∘circ •bullet ∙bullet ⊕oplus ⊗otimes ⊙odot ∩cap ∪cup
        ∧wedge ∨vee ∖setminus ≤leq ≥geq ⩽leq ⩾geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg
        ≺prec ≻succ ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ⊥perp ⊤top ∣mid ∥parallel ‖Vert
        →rightarrow ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ↗nearrow ↘searrow ⇒Rightarrow ⇐Leftarrow
        ⇔Leftrightarrow ⟶longrightarrow ↦mapsto ∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∅emptyset ℓell
        ℏhbar ℜRe ℑIm ∑sum ∏prod ∫int √surd ✓surd ✔surd ✗times ✘times ⋯cdots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor
        ⌈lceil ⌉rceil †dagger ‡ddagger △triangle"""
    )
    | {greek: f"\\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}
    | {"ο": "o", "−": "-", "′": "'", "″": "''", "°": "{}^{\\circ}", "≔": ":="}
)
_LETTERS = _commands(
    """\\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar `textasciigrave
    ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi –textendash —textemdash ‘textquoteleft ’textquoteright
    “textquotedblleft ”textquotedblright …dots ¡textexclamdown ¿textquestiondown §S ¶P £pounds €texteuro
    ¥textyen ¢textcent ©textcopyright ®textregistered ™texttrademark ‰textperthousand ½textonehalf
    ¼textonequarter ¾textthreequarters ªtextordfeminine ºtextordmasculine ␣textvisiblespace"""
)
_IN_T1 = _commands("«guillemotleft »guillemotright „quotedblbase ‚quotesinglbase ðdh ÐDH þth ÞTH đdj ĐDJ")
T1 = "{\\fontencoding{T1}\\selectfont%s}"  # for what the default encoding of fonts lacks
TEXT = (
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{command}{{}}" for character, command in _LETTERS.items()}
    | {character: T1 % command for character, command in _IN_T1.items()}
    | {'"': "\\texttt{\\char34}", "\u00a0": "~", "\u202f": "\\,", "\u2009": "\\,", "‐": "-", "‑": "\\mbox{-}"}
    | dict.fromkeys("\u00ad\u200b\u2060\u2061\u2062\u2063\ufe00\ufe01\ufe0f", "")  # these draw nothing
)
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
MATH_ACCENTS = _commands("ˆhat ^hat ˜tilde ~tilde ¯bar ‾bar ˙dot ¨ddot →vec ˇcheck ˘breve") | _commands(
    "\u0302hat \u0303tilde \u0304bar \u0305overline \u0307dot \u0308ddot \u20d7vec \u0332overline"
)
# By a word in the letter's Unicode name. Without amsfonts, the letters of number sets are bold.
ALPHABETS = {
    "DOUBLE-STRUCK": "\\csname math\\ifdefined\\mathbb bb\\else bf\\fi\\endcsname",
    "SCRIPT": "\\mathcal",
    "BOLD": "\\mathbf",
    "SANS-SERIF": "\\mathsf",
    "MONOSPACE": "\\mathtt",
}
