"""What the table's canvas really shows. Points and boxes are in CSS pixels."""

# Until two frames in a row have painted nothing.
UNTIL_STILL = """async () => {
    const { prototype } = CanvasRenderingContext2D;
    const { clearRect } = prototype;
    let stillFrames = 0;
    prototype.clearRect = function (...area) {
        stillFrames = 0;
        clearRect.apply(this, area);
    };
    while (stillFrames++ < 3) await new Promise(requestAnimationFrame);
    prototype.clearRect = clearRect;
}"""

# Reads a copy, since Chromium warns of a canvas that is read often.
_READ = """
    const canvas = document.querySelector(".table-canvas");
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    for (const one of document.querySelectorAll(".table-canvas")) copy.drawImage(one, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const corner = canvas.getBoundingClientRect();
    const pixel = 1 / devicePixelRatio;
    const indexOf = (x, y) =>
        Math.floor((y - corner.y) / pixel) * width + Math.floor((x - corner.x) / pixel);
    const colourAt = (x, y) => "#" + [...data.subarray(4 * indexOf(x, y), 4 * indexOf(x, y) + 3)]
        .map((part) => part.toString(16).padStart(2, "0")).join("");
"""

_BOX_OF = f"""(colour) => {{ {_READ}
    const wanted = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    const box = {{ left: width, top: height, right: -1, bottom: -1 }};
    for (let at = 0; at < width * height; at++) {{
        if (data[4 * at + 3] < 255 || wanted.some((part, n) => data[4 * at + n] !== part)) continue;
        const [x, y] = [at % width * pixel + corner.x, Math.floor(at / width) * pixel + corner.y];
        [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x + pixel)];
        [box.top, box.bottom] = [Math.min(box.top, y), y + pixel];
    }}
    return box.right < 0 ? null : box;
}}"""

_FAULTS = f"""() => {{ {_READ}
    const faults = [];
    const isOnCard = new Uint8Array(width * height);
    for (const card of document.querySelectorAll(".place .card, .slot:not(.cleared) .card")) {{
        const {{ left, top, right, bottom }} = card.getBoundingClientRect();
        for (let y = top - 3; y < bottom + 4; y += pixel)
            isOnCard.fill(1, indexOf(left - 3, y), indexOf(right + 4, y));

        const {{ card: name, owner }} = card.dataset;
        if (!name || card.nextSibling || name[0] === "K" && card.closest(".slot")) continue;
        const probe = document.body.appendChild(document.createElement("i"));
        probe.className = `seat-${{owner}}`;
        const seat = getComputedStyle(probe).getPropertyValue("--seat");
        probe.remove();
        // A smaller card's foot is too thin to have a pixel of its pure colour.
        const foot = colourAt((left + right) / 2, bottom - 0.035 * (right - left));
        if (right - left > 45 && foot !== seat) faults.push(`${{name}} is not its owner's`);
        const inks = new Set();
        for (let y = top + 2; y < (top + bottom) / 2; y++)
            for (let x = left + 2; x < right - 2; x++) inks.add(colourAt(x, y));
        const isRed = "DH".includes(name[1]);
        const red = document.documentElement.dataset.deck === "numbers" ? "#ffffff" : "#dc1f2e";
        if (!inks.has(isRed ? red : "#17161d") || (isRed && inks.has("#17161d")))
            faults.push(`${{name}} is not of its colour`);
    }}
    const strays = isOnCard.filter((isOn, at) => !isOn && data[4 * at + 3]).length;
    return strays ? [...faults, `${{strays}} pixels lie outside every card`] : faults;
}}"""


async def colour_at(visitor, x, y):
    await visitor.page.evaluate(UNTIL_STILL)
    return await visitor.page.evaluate(f"([x, y]) => {{ {_READ} return colourAt(x, y); }}", [x, y])


async def paper_of(visitor, card):
    """The colour of one of the player's cards, beside its drawings."""
    box = await visitor.card(card).bounding_box()
    return await colour_at(visitor, box["x"] + box["width"] * 0.08, box["y"] + box["height"] / 2)


async def box_of(visitor, colour):
    """The box around all that has this colour, or None."""
    await visitor.page.evaluate(UNTIL_STILL)
    return await visitor.page.evaluate(_BOX_OF, colour)


async def assert_painted_as_told(visitor):
    """Each top card has the colours that its element tells of, and nothing else is painted."""
    await visitor.page.evaluate(UNTIL_STILL)
    faults = await visitor.page.evaluate(_FAULTS)
    assert not faults, faults
