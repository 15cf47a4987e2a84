-- A chapter as a web page: scripts and fonts, folded solutions and code, links to its materials.

local common = require("common")

local function add_assets(document)
  quarto.doc.add_html_dependency({
    name = "kdelib-fonts",
    stylesheets = { "fonts/fonts.css" },
    resources = { "fonts/serif.woff2", "fonts/serif-italic.woff2", "fonts/sans.woff2", "fonts/math.woff2", "fonts/OFL.txt" },
  })
  local function deferred(path) return { path = path, attribs = { defer = "" } } end
  quarto.doc.add_html_dependency({ name = "kdelib-page", scripts = { deferred("page.js") } })
  local function is_figure(block) return block.text:find('class="kde-figure"', 1, true) end
  if common.holds(pandoc.Div(document.blocks), "RawBlock", is_figure) then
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

-- In the full site, links.py has listed what each page links to.
local function add_downloads(document)
  local links = common.read_json(common.note("links.json"))[common.page()]
  if not links then return end
  local html = pandoc.List(links):map(function(link)
    local words, address = table.unpack(link)
    local attributes = address:match("%?download$") and { download = "" } or {}
    return pandoc.Link(words, address:match("^https?:") and address or quarto.project.offset .. "/" .. address, "", attributes)
  end)
  local anchors = pandoc.write(pandoc.Pandoc({ pandoc.Plain(html) }), "html", { wrap_text = "none" })
  local first = document.blocks[1]
  local nav = '<nav class="kde-downloads" aria-label="Course materials">' .. anchors .. "</nav>"
  document.blocks:insert(first and first.level == 1 and 2 or 1, pandoc.RawBlock("html", nav))
end

return function(document)
  document = document:walk({
    Math = spaced,
    Div = function(div)
      if div.identifier:match("^fig%-") then return code_last(div) end
      if div.classes:includes("cell") then return name_working(div) end
      if div.classes:includes("solution") then return folded(div) end
    end,
  })
  add_assets(document)
  add_downloads(document)
  return document
end
