// The named characters of HTML that find their way into SVG: all of HTML 4's, and the later ones
// that people type.
#include "xml/readers.h"

#include "base/scan.h"

// Each is " name=hexadecimal".
static const char entities[] =
    " AElig=c6 Aacute=c1 Acirc=c2 Agrave=c0 Alpha=391 Aring=c5 Atilde=c3 Auml=c4 Beta=392"
    " Ccedil=c7 Chi=3a7 Dagger=2021 Delta=394 ETH=d0 Eacute=c9 Ecirc=ca Egrave=c8 Epsilon=395"
    " Eta=397 Euml=cb Gamma=393 Iacute=cd Icirc=ce Igrave=cc Iota=399 Iuml=cf Kappa=39a"
    " Lambda=39b Mu=39c NewLine=a Ntilde=d1 Nu=39d OElig=152 Oacute=d3 Ocirc=d4 Ograve=d2"
    " Omega=3a9 Omicron=39f Oslash=d8 Otilde=d5 Ouml=d6 Phi=3a6 Pi=3a0 Prime=2033 Psi=3a8 Rho=3a1"
    " Scaron=160 Sigma=3a3 THORN=de Tab=9 Tau=3a4 Theta=398 Uacute=da Ucirc=db Ugrave=d9"
    " Upsilon=3a5 Uuml=dc Xi=39e Yacute=dd Yuml=178 ZeroWidthSpace=200b Zeta=396 aacute=e1"
    " acirc=e2 acute=b4 aelig=e6 agrave=e0 alefsym=2135 alpha=3b1 and=2227 ang=2220 approx=2248"
    " aring=e5 ast=2a asymp=2248 atilde=e3 auml=e4 bdquo=201e beta=3b2 brvbar=a6 bsol=5c"
    " bull=2022 bullet=2022 cap=2229 ccedil=e7 cedil=b8 cent=a2 centerdot=b7 check=2713 chi=3c7"
    " circ=2c6 clubs=2663 colon=3a comma=2c commat=40 cong=2245 copy=a9 crarr=21b5 cross=2717"
    " cup=222a curren=a4 dArr=21d3 dagger=2020 darr=2193 dash=2010 deg=b0 delta=3b4 diams=2666"
    " divide=f7 dollar=24 downarrow=2193 eacute=e9 ecirc=ea egrave=e8 empty=2205 emsp=2003"
    " ensp=2002 epsilon=3b5 equals=3d equiv=2261 eta=3b7 eth=f0 euml=eb euro=20ac excl=21"
    " exist=2203 female=2640 fnof=192 forall=2200 frac12=bd frac14=bc frac34=be frasl=2044"
    " gamma=3b3 ge=2265 geq=2265 grave=60 hArr=21d4 hairsp=200a half=bd harr=2194 hearts=2665"
    " hellip=2026 hyphen=2010 iacute=ed icirc=ee iexcl=a1 igrave=ec image=2111 infin=221e"
    " int=222b iota=3b9 iquest=bf isin=2208 iuml=ef kappa=3ba lArr=21d0 lambda=3bb lang=27e8"
    " laquo=ab larr=2190 lbrace=7b lbrack=5b lceil=2308 lcub=7b ldquo=201c le=2264 leftarrow=2190"
    " leq=2264 lfloor=230a lowast=2217 lowbar=5f loz=25ca lpar=28 lrm=200e lsaquo=2039 lsqb=5b"
    " lsquo=2018 macr=af male=2642 mdash=2014 micro=b5 middot=b7 minus=2212 mu=3bc nabla=2207"
    " nbsp=a0 ndash=2013 ne=2260 ni=220b not=ac notin=2209 nsub=2284 ntilde=f1 nu=3bd num=23"
    " numero=2116 numsp=2007 oacute=f3 ocirc=f4 oelig=153 ograve=f2 ohm=3a9 oline=203e omega=3c9"
    " omicron=3bf oplus=2295 or=2228 ordf=aa ordm=ba oslash=f8 otilde=f5 otimes=2297 ouml=f6"
    " para=b6 part=2202 percnt=25 period=2e permil=2030 perp=22a5 phi=3c6 phone=260e pi=3c0"
    " piv=3d6 plus=2b plusmn=b1 pound=a3 prime=2032 prod=220f prop=221d psi=3c8 quest=3f"
    " rArr=21d2 radic=221a rang=27e9 raquo=bb rarr=2192 rbrace=7d rbrack=5d rceil=2309 rcub=7d"
    " rdquo=201d real=211c reg=ae rfloor=230b rho=3c1 rightarrow=2192 rlm=200f rpar=29"
    " rsaquo=203a rsqb=5d rsquo=2019 sbquo=201a scaron=161 sdot=22c5 sect=a7 semi=3b shy=ad"
    " sigma=3c3 sigmaf=3c2 sim=223c sol=2f spades=2660 square=25a1 star=2606 starf=2605 sub=2282"
    " sube=2286 sum=2211 sup=2283 sup1=b9 sup2=b2 sup3=b3 supe=2287 szlig=df tau=3c4 there4=2234"
    " theta=3b8 thetasym=3d1 thinsp=2009 thorn=fe tilde=2dc times=d7 trade=2122 uArr=21d1"
    " uacute=fa uarr=2191 ucirc=fb ugrave=f9 uml=a8 uparrow=2191 upsih=3d2 upsilon=3c5 uuml=fc"
    " verbar=7c vert=7c weierp=2118 xi=3be yacute=fd yen=a5 yuml=ff zeta=3b6 zwj=200d zwnj=200c";

uint32_t skr_html_entity(const char *name, size_t size) {
  char key[24] = " ";
  if (size + 2 > sizeof key)
    return 0;
  memcpy(key + 1, name, size);
  key[size + 1] = '=';
  const char *at = memmem(entities, sizeof entities, key, size + 2);
  if (!at)
    return 0;
  uint32_t code = 0;
  for (at += size + 2; skr_hex_digit(*at) >= 0; at++)
    code = code * 16 + (uint32_t)skr_hex_digit(*at);
  return code;
}
