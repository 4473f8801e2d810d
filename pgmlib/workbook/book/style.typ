// How the PDFs look.

#let accent = rgb("#0072b2")
#let muted = luma(90)
#let subject = "Probabilistic graphical models"
#let sect = sym.inter // pandoc's name for this sign

#let book(chapters: true, body) = {
  set document(title: subject)
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.62em, spacing: 0.95em)
  set page(paper: "a4", margin: (x: 2.7cm, top: 2.7cm, bottom: 2.5cm), header: context {
    let opens = query(heading.where(level: 1)).any(h => h.location().page() == here().page())
    let before = query(heading.where(level: 1).before(here()))
    if before.len() > 0 and not (chapters and opens) {
      set text(size: 9pt, fill: muted)
      [#smallcaps(subject) #h(1fr) #if chapters { emph(before.last().body) }]
    }
  }, footer: context if not chapters or here().page() > 1 {
    align(center, text(size: 9.5pt, counter(page).display()))
  })
  show heading: set par(justify: false)
  show heading.where(level: 1): it => {
    if chapters { pagebreak(weak: true); v(1.2cm) }
    let size = if chapters { 23pt } else { 16pt }
    block(above: 1.4em, below: 0.8em, sticky: true, text(size: size, fill: accent, weight: "regular", it.body))
  }
  show heading.where(level: 2): set text(size: if chapters { 13pt } else { 11.5pt })
  show heading.where(level: 2): set block(above: 1.7em, below: 0.8em)
  show math.equation: set text(font: "New Computer Modern Math", size: 0.97em)
  show math.equation.where(block: false): box
  show raw: set text(size: 0.98em)
  show raw.where(block: true): set text(size: 6.6pt)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  set table(stroke: (_, y) => (top: if y == 0 { 0.7pt } else { 0pt }), inset: (x: 7pt, y: 3.8pt))
  set table.hline(stroke: 0.4pt)
  show table: it => block(stroke: (bottom: 0.7pt), { set text(size: 10pt); set par(justify: false); it })
  show table.cell: set align(left)
  show table.cell.where(y: 0): strong
  show figure: set block(above: 1.2em, below: 1.2em)
  show figure.caption: it => block(width: 88%, {
    set par(justify: false)
    text(size: 9.5pt, fill: muted, it)
  })
  show outline.entry.where(level: 1): set block(above: 1.1em)
  show outline.entry.where(level: 1): strong
  body
}

#let title-page(title, credit) = {
  v(5cm)
  text(size: 30pt, fill: accent, subject)
  v(0.1cm)
  text(size: 19pt, title)
  v(0.3cm)
  line(length: 100%, stroke: 0.6pt + accent)
  text(size: 13pt)[One homework, and one lecture on belief propagation]
  v(1fr)
  text(size: 10pt, fill: muted, credit)
  set text(size: 10pt)
  outline(depth: 2)
}

#let title-block(title, credit) = {
  text(size: 22pt, fill: accent, subject)
  v(-0.3cm)
  block(text(size: 15pt, title))
  text(size: 10pt, fill: muted, credit)
}

#let setting(body) = {
  block(above: 1.8em, below: 0.8em, sticky: true, line(length: 100%, stroke: 0.4pt + luma(180)))
  body
}

// A short problem stays on one page.
#let problem(body) = layout(room => block(
  width: 100%, fill: rgb("#f1f7fb"), stroke: (left: 2pt + accent), inset: (x: 10pt, y: 9pt),
  breakable: measure(body, width: room.width).height > 6cm, body,
))

#let aside(title, body) = block(breakable: false, width: 100%, inset: (x: 10pt, y: 2pt), stroke: (left: 0.6pt + luma(180)), {
  set text(size: 9.5pt, fill: luma(50))
  block(sticky: true, below: 0.7em, smallcaps(title))
  body
})

#let checkpoint(body) = block(breakable: false, width: 100%, inset: (x: 10pt, y: 2pt), stroke: (left: 0.6pt + accent), {
  set text(size: 9.5pt)
  body
})

#let solution-begins = block(sticky: true, above: 1.2em, below: 0.7em, text(fill: accent, smallcaps[Solution]))

// A drawing at a little under its natural size, and no wider than the text or taller than 12 cm.
#let drawing(path, caption) = figure(
  layout(room => {
    let size = measure(image(path))
    image(path, width: calc.min(0.82 * size.width, room.width, size.width * (12cm / size.height)))
  }),
  kind: image,
  caption: caption,
)

