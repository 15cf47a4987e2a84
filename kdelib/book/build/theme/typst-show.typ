// The look of the PDF, in place of Quarto's. Its filter for books calls `part` and `appendices`.
#import "@preview/orange-book:0.7.1": appendices
#let accent = rgb("$colors.accent$".replace("\\", ""))
#let part(title) = heading(numbering: none, title)

#let solutions-heading = heading[Solutions]

#set document(title: [$title$])
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.6cm), numbering: "1")
#set text(size: 10.5pt, lang: "$if(lang)$$lang$$else$en$endif$")
#set par(spacing: 1.1em)
#set heading(numbering: (..n) => if n.pos().len() < 3 { numbering("1.1", ..n) })
#show heading: set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 1): set text(size: 21pt, fill: accent)
#show heading.where(level: 1): it => {
  pagebreak(weak: true)
  for kind in ("quarto-float-fig", "quarto-float-tbl") { counter(figure.where(kind: kind)).update(0) }
  it
}
#show link: set text(fill: accent)
#show raw: set text(size: 7.4pt)
#show heading: it => { show raw: set text(size: 10pt); it }
#set figure(numbering: n => {
  let chapter = counter(heading).get().first()
  if chapter > 0 { numbering("1.1", chapter, n) } else { str(n) }
})
#show figure.where(kind: image).or(figure.where(kind: table)): set figure(numbering: none) // have no label
#show figure: set block(above: 1.4em, below: 1.4em)
#show figure.caption: it => align(left, text(size: 9pt, it))
#show figure.where(kind: "exercise"): set align(left)
#show figure.where(kind: "exercise"): it => { show emph: words => words.body; it }
#show table: set align(left)
#show outline.entry.where(level: 1): set text(weight: "bold")

#page(numbering: none, align(horizon)[
  #text(size: 34pt, weight: "bold", fill: accent)[$title$]

  #text(size: 16pt)[$subtitle$]

  #v(1cm)
  #text(size: 13pt)[$for(by-author)$$it.name.literal$$sep$, $endfor$]
])
#outline(depth: 2)
