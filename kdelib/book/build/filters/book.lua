-- The book's Pandoc filter: scripts and fonts, solutions, and references to chapters left out.

local function book_pages()
  local pages = {}
  for name in io.lines(quarto.utils.resolve_path("pages.txt")) do pages[name] = true end
  return pages
end

local function add_assets(has_figures, has_fonts)
  if has_fonts then
    quarto.doc.add_html_dependency({
      name = "kdelib-fonts",
      stylesheets = { "fonts/fonts.css" },
      resources = { "fonts/serif.woff2", "fonts/serif-italic.woff2", "fonts/sans.woff2", "fonts/math.woff2", "fonts/OFL.txt" },
    })
  end
  local function deferred(path) return { path = path, attribs = { defer = "" } } end
  quarto.doc.add_html_dependency({ name = "kdelib-page", scripts = { deferred("page.js") } })
  if has_figures then
    quarto.doc.add_html_dependency({
      name = "kdelib-figures",
      stylesheets = { "figures.css" },
      scripts = { deferred("figures.js") },
    })
  end
end

local function folded(solution)
  local blocks = pandoc.Blocks({ pandoc.RawBlock("html", '<details class="kde-solution"><summary>Solution</summary>') })
  return blocks .. solution.content .. { pandoc.RawBlock("html", "</details>") }
end

-- A figure's folded code goes under its caption, out of the reader's way.
local function code_last(figure)
  local code, fold = {}, nil
  figure = figure:walk({
    CodeBlock = function(block)
      if block.classes:includes("cell-code") then
        table.insert(code, block.text)
        fold = fold or block.attributes["code-fold"]
        return {}
      end
    end,
  })
  local block = pandoc.CodeBlock(table.concat(code, "\n\n\n"), { class = "python cell-code", ["code-fold"] = fold })
  return #code == 0 and figure or { figure, pandoc.Div(block, { class = "cell kde-figure-code" }) }
end

-- A cell that shows nothing is there to compute the numbers in the text.
local function name_working(cell)
  local code = cell.content[1]
  if #cell.content == 1 and code.t == "CodeBlock" and not code.attributes["code-summary"] then
    code.attributes["code-summary"] = "Code for the numbers"
    return cell
  end
end

-- Browsers set no space around a function's name in MathML: 3 log x would read 3logx.
local function spaced(math)
  for _, name in ipairs({ "log", "ln", "exp", "min", "max", "sin", "cos" }) do
    math.text = (" " .. math.text)
      :gsub("(\\" .. name .. ")%s+([%w\\])", "%1\\,%2")
      :gsub("([^%a\\][%w)])%s*(\\" .. name .. ")", "%1\\,%2")
      :sub(2)
  end
  return math
end

-- In the full site, KDELIB_MATERIALS names the chapters that have a notebook and slides.
local function downloads(materials)
  local file = pandoc.path.make_relative(quarto.doc.input_file, quarto.project.directory or "."):gsub("\\", "/")
  local name, root = file:match("([^/]+)%.%w+$"), quarto.project.offset .. "/"
  local links = { '<a href="' .. root .. 'book.pdf">Book as PDF</a>' }
  if (" " .. materials .. " "):find(" " .. name .. " ", 1, true) then
    table.insert(links, 1, '<a href="' .. root .. "slides/" .. file:gsub("%.%w+$", ".html") .. '">Slides</a>')
    table.insert(links, 2, '<a href="' .. root .. "notebooks/" .. name .. '.ipynb?download" download>Notebook</a>')
  end
  table.insert(links, #links, '<a href="' .. root .. 'notebooks/notebooks.zip">All notebooks, with data</a>')
  return pandoc.RawBlock("html", '<nav class="kde-downloads" aria-label="Course materials">' .. table.concat(links) .. "</nav>")
end

local function lacks_picture(figure)
  local formats = {}
  figure:walk({ RawBlock = function(block) formats[block.format] = true end })
  return formats.html and not formats.typst
end

-- On paper, folded code is left out, and what the pages mark with styles is said in words.
local function for_paper(document)
  local function boxed(div, title)
    local open = '#block(inset: (left: 9pt, y: 3pt), stroke: (left: 1.5pt + luma(170)), breakable: false)[*' .. title .. "*\n\n"
    return { pandoc.RawBlock("typst", open) } .. div.content .. { pandoc.RawBlock("typst", "]") }
  end
  return document:walk({
    CodeBlock = function(block)
      if block.classes:includes("cell-code") and block.attributes["code-fold"] ~= "false" then return {} end
    end,
    Div = function(div)
      if div.identifier:match("^fig%-") and lacks_picture(div) then
        error("A figure has no picture for print. Build the PDF with: kdelib render --site")
      end
      if div.classes:includes("task") then return boxed(div, "Try it, on the website") end
      if div.classes:includes("objectives") then return boxed(div, "You will be able to") end
    end,
    Span = function(span)
      local color = document.meta.colors and document.meta.colors[span.classes[1]]
      if not color then return nil end
      local open = '#text(weight: "bold", fill: rgb("' .. pandoc.utils.stringify(color) .. '"))['
      return { pandoc.RawInline("typst", open) } .. span.content .. { pandoc.RawInline("typst", "];") }
    end,
  })
end

function Pandoc(document)
  local pages, is_html, has_figures = book_pages(), quarto.doc.is_format("html"), false
  local exercises = require("exercises")
  document = exercises.gather(document, document.meta.solutions == false)
  document = exercises[quarto.doc.is_format("revealjs") and "slides" or is_html and "page" or "paper"](document)

  -- `needs="name"` marks words that make sense only if that chapter is in the book.
  local function if_needed(element)
    local needs = element.attributes.needs
    if needs then return pages[needs] and element.content or {} end
  end

  document = document:walk({
    Math = is_html and spaced or nil,
    Span = if_needed,
    Div = function(div)
      if div.identifier:match("^fig%-") then return code_last(div) end
      if div.classes:includes("cell") then return name_working(div) end
      if document.meta.report and (div.classes:includes("task") or div.classes:includes("objectives")) then return {} end
      if not div.classes:includes("solution") then return if_needed(div) end
      if document.meta.solutions == false then return {} end
      return is_html and folded(div) or nil
    end,
    Link = function(link)
      local page = link.target:match("^[%w_./-]-([%w_-]+)%.qmd")
      if page and not pages[page] then return link.content end
    end,
    RawBlock = function(block)
      has_figures = has_figures or block.text:find('class="kde-figure"', 1, true) ~= nil
      if block.text:find("altair-viz-", 1, true) then
        error("A chart would load from another host. Start the chapter with %load_ext kdelib.book")
      end
    end,
  })
  if quarto.doc.is_format("typst") then return for_paper(document) end
  if is_html then add_assets(has_figures, not document.meta.report) end
  local materials = os.getenv("KDELIB_MATERIALS") or ""
  if materials ~= "" then
    local first = document.blocks[1]
    document.blocks:insert(first and first.level == 1 and 2 or 1, downloads(materials))
  end
  return document
end
