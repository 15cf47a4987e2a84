-- The book's Pandoc filter. Each step is a file beside this one, which returns a function from
-- document to document. A page goes through SOURCE once; all that is published starts from there.

-- When an editor previews one page, Quarto leaves these two unset.
if not quarto.project.directory then
  quarto.project.directory = os.getenv("QUARTO_PROJECT_ROOT")
  local told = quarto.json.decode(quarto.base64.decode(os.getenv("QUARTO_FILTER_PARAMS")))
  quarto.project.output_directory = pandoc.path.join({ quarto.project.directory, told["project-output-dir"] })
end

local SOURCE = {
  require("solutions").mark,
  require("conditions").settle,
  require("exercises").gather,
  require("solutions").withhold,
  require("outputs").tidy,
}
local PAGE = {
  require("conditions").for_page,
  require("exercises").page,
  require("outputs").unhide,
  require("page"),
}
local SLIDES = {
  require("conditions").for_slides,
  require("exercises").slides,
  require("outputs").unhide,
  require("slides"),
  require("page"),
}
local PAPER = {
  require("conditions").for_paper,
  require("exercises").paper,
  require("outputs").unhide,
  require("paper"),
}

local record = require("record")

local function through(steps, document)
  for _, step in ipairs(steps) do document = step(document) end
  return document
end

function Pandoc(document)
  if document.meta["from-records"] then
    return through(quarto.doc.is_format("typst") and PAPER or SLIDES, record.load(document))
  elseif quarto.doc.is_format("html:js") then
    local source = document:clone()
    document = through(SOURCE, document)
    record.save(document, source)
    return through(PAGE, document)
  end
  -- Quarto joins the chapters for any other format, and what each says of its solutions is lost.
  document.meta.solutions = false
  return through(quarto.doc.is_format("typst") and PAPER or { require("outputs").unhide }, through(SOURCE, document))
end
