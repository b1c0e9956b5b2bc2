# The version of each library, from either of two places:
#
#   DEBIAN    the source package of Debian 13, or of SUITE: its name, the version and the SHA-256 of
#             its original archive. It is built with Debian's patches, which carry security fixes.
#   UPSTREAM  the project's own release: the version, the address and the SHA-256. It is newer than
#             Debian's where that one needs such patches.
#
# LICENSES names the files that go into the release archives. The source of a library under the LGPL
# goes with them.

pin(zlib LICENSES LICENSE
  DEBIAN zlib 1.3.dfsg+really1.3.1
    60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
  UPSTREAM 1.3.2 https://github.com/madler/zlib/releases/download/v1.3.2/zlib-1.3.2.tar.gz
    bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16)
pin(isal LICENSES LICENSE
  DEBIAN libisal 2.31.1 e1d5573a4019738243b568ab1e1422e6ab7557c5cae33cc8686944d327ad6bb4
  UPSTREAM 2.31.1 https://github.com/intel/isa-l/archive/refs/tags/v2.31.1.tar.gz
    e1d5573a4019738243b568ab1e1422e6ab7557c5cae33cc8686944d327ad6bb4)
pin(brotli LICENSES LICENSE
  DEBIAN brotli 1.1.0 10973f4b4199eafa1d5735ef661ddb2ec2f97319ee9fd1824d4aabe08cff5265
  UPSTREAM 1.1.0 https://github.com/google/brotli/archive/v1.1.0.tar.gz
    e720a6ca29428b803f4ad165371771f5398faba397edf6778837a18599ea13ff)

pin(libpng LICENSES LICENSE
  DEBIAN libpng1.6 1.6.48 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0
  UPSTREAM 1.6.59
    https://downloads.sourceforge.net/project/libpng/libpng16/1.6.59/libpng-1.6.59.tar.gz
    86a3e4b501f7f50e392c4e456ea158893e9a595b1c63eb88c7bb9f6cf8772dad)
pin(libjpeg LICENSES LICENSE.md README.ijg
  DEBIAN libjpeg-turbo 2.1.5 254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c
  UPSTREAM 2.1.5 https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/2.1.5.tar.gz
    254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c)
pin(libwebp LICENSES COPYING PATENTS
  DEBIAN libwebp 1.5.0 7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c
  UPSTREAM 1.5.0
    https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-1.5.0.tar.gz
    7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c)
pin(giflib LICENSES COPYING
  DEBIAN giflib 5.2.2 be7ffbd057cadebe2aa144542fd90c6838c6a083b5e8a9048b8ee3b66b29d5fb
  UPSTREAM 5.2.2 https://downloads.sourceforge.net/project/giflib/giflib-5.x/giflib-5.2.2.tar.gz
    be7ffbd057cadebe2aa144542fd90c6838c6a083b5e8a9048b8ee3b66b29d5fb)
pin(lcms2 LICENSES LICENSE
  DEBIAN lcms2 2.16 d873d34ad8b9b4cea010631f1a6228d2087475e4dc5e763eb81acc23d9d45a51
  UPSTREAM 2.19.1
    https://github.com/mm2/Little-CMS/releases/download/lcms2.19.1/lcms2-2.19.1.tar.gz
    bfc54f7bab59fbc921012014a8032e4cba4abd46db47d46b76416a8c0b2815c8)

pin(expat LICENSES COPYING
  DEBIAN expat 2.9.0 6e8ce7b52ebbaa423c59becc7cf1e6875c42e49228c062ac8123c10e700cec27
  UPSTREAM 2.9.0 https://github.com/libexpat/libexpat/archive/refs/tags/R_2_9_0.tar.gz
    6e8ce7b52ebbaa423c59becc7cf1e6875c42e49228c062ac8123c10e700cec27)
pin(freetype LICENSES LICENSE.TXT docs/FTL.TXT
  DEBIAN freetype 2.13.3+dfsg 686ec73cbf6783b245dd068a09ce807b729ac0f8a46dd70f7867923c32fdf4de
  UPSTREAM 2.14.3 https://download.savannah.gnu.org/releases/freetype/freetype-2.14.3.tar.gz
    e61b31ab26358b946e767ed7eb7f4bb2e507da1cfefeb7a8861ace7fd5c899a1)
pin(harfbuzz LICENSES COPYING src/ms-use/COPYING
  DEBIAN harfbuzz 10.2.0 620e3468faec2ea8685d32c46a58469b850ef63040b3565cde05959825b48227
  UPSTREAM 12.3.2
    https://github.com/harfbuzz/harfbuzz/releases/download/12.3.2/harfbuzz-12.3.2.tar.xz
    6f6db164359a2da5a84ef826615b448b33e6306067ad829d85d5b0bf936f1bb8)
pin(fribidi LGPL LICENSES COPYING
  DEBIAN fribidi 1.0.16 1b1cde5b235d40479e91be2f0e88a309e3214c8ab470ec8a2744d82a5a9ea05c
  UPSTREAM 1.0.16 https://github.com/fribidi/fribidi/releases/download/v1.0.16/fribidi-1.0.16.tar.xz
    1b1cde5b235d40479e91be2f0e88a309e3214c8ab470ec8a2744d82a5a9ea05c)
pin(libunibreak LICENSES LICENCE
  DEBIAN libunibreak 6.1 890674996168ef5ba143d80d49ab8b61594a4eb70198dcac76caf6e1bd264a41
  UPSTREAM 6.1 https://github.com/adah1972/libunibreak/archive/refs/tags/libunibreak_6_1.tar.gz
    890674996168ef5ba143d80d49ab8b61594a4eb70198dcac76caf6e1bd264a41)

pin(opencl_headers LICENSES LICENSE
  DEBIAN khronos-opencl-headers 3.0~2024.10.24
    159f2a550592bae49859fee83d372acd152328fdf95c0dcd8b9409f8fad5db93
  UPSTREAM 2024.10.24
    https://github.com/KhronosGroup/OpenCL-Headers/archive/refs/tags/v2024.10.24.tar.gz
    159f2a550592bae49859fee83d372acd152328fdf95c0dcd8b9409f8fad5db93)

pin(libmicrohttpd LGPL LICENSES COPYING
  DEBIAN libmicrohttpd 1.0.1 a89e09fc9b4de34dde19f4fcb4faaa1ce10299b9908db1132bbfa1de47882b94
  UPSTREAM 1.0.1 https://ftp.gnu.org/gnu/libmicrohttpd/libmicrohttpd-1.0.1.tar.gz
    a89e09fc9b4de34dde19f4fcb4faaa1ce10299b9908db1132bbfa1de47882b94)
pin(libseccomp LGPL LICENSES LICENSE
  DEBIAN libseccomp 2.6.0 83b6085232d1588c379dc9b9cae47bb37407cf262e6e74993c61ba72d2a784dc
  UPSTREAM 2.6.0
    https://github.com/seccomp/libseccomp/releases/download/v2.6.0/libseccomp-2.6.0.tar.gz
    83b6085232d1588c379dc9b9cae47bb37407cf262e6e74993c61ba72d2a784dc)
pin(nettle LGPL LICENSES COPYING.LESSERv3 COPYINGv3
  DEBIAN nettle 3.10.1 b0fcdd7fc0cdea6e80dcf1dd85ba794af0d5b4a57e26397eee3bc193272d9132
  UPSTREAM 3.10.1 https://ftp.gnu.org/gnu/nettle/nettle-3.10.1.tar.gz
    b0fcdd7fc0cdea6e80dcf1dd85ba794af0d5b4a57e26397eee3bc193272d9132)

# Debian 13 has an alpha release.
pin(mimalloc LICENSES LICENSE SUITE bookworm
  DEBIAN mimalloc 2.0.9+ds cbc9d207ff105ad1f0cb739c378076143a6452b8d0624309cea0abfb040e972b
  UPSTREAM 3.2.8 https://github.com/microsoft/mimalloc/archive/v3.2.8.tar.gz
    68163666575518c213a6593850099adce3863b340ca2751103dbd1f253664e05)

pin(cmocka
  DEBIAN cmocka 1.1.7 810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82
  UPSTREAM 1.1.7 https://cmocka.org/files/1.1/cmocka-1.1.7.tar.xz
    810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82)
