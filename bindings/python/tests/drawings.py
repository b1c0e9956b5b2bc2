"""Documents that several tests use."""

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 128, 0, 255), (0, 0, 255, 255)
CLEAR = (0, 0, 0, 0)


def svg(content, width=40, height=20):
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{content}</svg>'


TWO_SQUARES = svg(
    '<rect id="left" width="10" height="10" fill="red"/>\n'
    '<g id="group"><rect id="right" class="a" x="20" width="10" height="10" fill="blue"/></g>'
)

SLIDING = svg(
    '<rect id="box" width="10" height="10" fill="red">'
    '<animate attributeName="x" from="0" to="30" dur="1s" repeatCount="indefinite"/></rect>'
)

# With no limit on work, this takes many minutes at a width of 16,000.
ENDLESS = svg(
    '<filter id="f"><feTurbulence baseFrequency=".9" numOctaves="9"/></filter>'
    + "".join(f'<rect width="40" height="{20 + i / 99}" filter="url(#f)"/>' for i in range(200))
)
