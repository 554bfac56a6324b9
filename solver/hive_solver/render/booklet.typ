// The printed booklet. typesetting.py passes its contents as JSON, whose strings Typst never reads as markup.
#let booklet = json(bytes(sys.inputs.booklet))
#set document(title: booklet.title)
#set page(paper: "a4", margin: 16mm, numbering: "1")
#set text(size: 10.5pt)

#align(center, text(size: 22pt, weight: "bold", booklet.title))

#for (name, paragraphs) in booklet.rules {
  heading(level: 2, name)
  for paragraph in paragraphs { par(paragraph) }
}

#let diagram(number, entry) = block(breakable: false, width: 100%)[
  #text(weight: "bold")[#(number + 1). #entry.heading] #h(1fr) #text(size: 9pt, entry.grade)
  #if entry.byline != "" [\ #text(size: 9pt, style: "italic", entry.byline)]
  #image(bytes(entry.picture), format: "svg", width: 100%, height: 108mm, fit: "contain", alt: entry.description)
]

#grid(columns: (1fr, 1fr), gutter: 6mm, ..booklet.entries.enumerate().map(pair => diagram(..pair)))

#pagebreak()
= Answers

#enum(
  tight: false,
  ..booklet.entries.map(entry => [#entry.answer #if entry.remarks != "" [\ #emph(entry.remarks)]]),
)
