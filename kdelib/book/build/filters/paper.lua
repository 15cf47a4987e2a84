-- The book on paper: folded code is left out, solutions go to the back, and what the pages
-- mark with styles is said in words.

local common = require("common")

local function typst(text) return pandoc.RawBlock("typst", text) end

local function lacks_picture(figure)
  local function has(format, text)
    return common.holds(figure, "RawBlock", function(block) return block.format == format and block.text:find(text, 1, true) end)
  end
  return has("html", 'class="kde-figure"') and not has("typst", "")
end

local function boxed(div, title)
  local open = "#block(inset: (left: 9pt, y: 3pt), stroke: (left: 1.5pt + luma(170)), breakable: false)[*" .. title .. "*\n\n"
  return { typst(open) } .. div.content .. { typst("]") }
end

-- Quarto has drawn a diagram for the web only. Graphviz's is SVG, which Typst can read.
local function diagram(block)
  if block.format ~= "html" then return nil end
  if block.text:match("^<svg") then
    local svg = block.text:gsub(" viewbox=", " viewBox=")
    return typst("#align(center, image(bytes(" .. pandoc.json.encode(svg) .. '), format: "svg", height: 6cm))')
  elseif block.text:match('^<pre class="mermaid') or block.text:match("^<iframe") then
    return pandoc.Para(pandoc.Emph("This part can be seen on the website."))
  end
end

local function in_print(document)
  return document:walk({
    RawBlock = diagram,
    Image = function(image) -- Typst takes a file's name, and not its address
      image.src = image.src:match("^/") and common.unquoted(image.src) or image.src
      return image
    end,
    CodeBlock = function(block)
      if block.classes:includes("cell-code") and block.attributes["code-fold"] ~= "false" then return {} end
    end,
    Div = function(div)
      if div.identifier:match("^fig%-") and lacks_picture(div) then
        common.refuse("A figure has no picture for print. Build the PDF with: kdelib render --site")
      end
      if div.classes:includes("task") then return boxed(div, "Try it, on the website") end
      if div.classes:includes("objectives") then return boxed(div, "You will be able to") end
      if div.classes:includes("column-margin") then return pandoc.BlockQuote(div.content) end -- the margin is too narrow
    end,
    Span = function(span)
      local color = document.meta.colors and document.meta.colors[span.classes[1]]
      if not color then return nil end
      local open = '#text(weight: "bold", fill: rgb("' .. pandoc.utils.stringify(color) .. '"))['
      local colored = { pandoc.RawInline("typst", open) } .. span.content .. { pandoc.RawInline("typst", "];") }
      return pandoc.Span(colored, { id = span.identifier })
    end,
  })
end

-- Typst stops at a link to a place that is not printed, such as one in a withheld solution.
local function without_dead_links(document)
  local places = {}
  local function note(element) places[element.identifier] = true end
  document:walk({
    Div = note, Span = note, Header = note, Figure = note, Table = note, CodeBlock = note, Image = note,
    Str = function(word) places[word.text:match("^{#([%w_.:-]+)") or ""] = true end, -- a table's or an equation's label
  })
  return document:walk({
    Link = function(link)
      local place = link.target:match("^#(.+)") or link.target:match("^[^:]*%.qmd#(.+)")
      return place and not places[place] and link.content or nil
    end,
  })
end

local function page_of(label)
  return "#link(<" .. label .. ">, context counter(page).at(<" .. label .. ">).first())"
end

-- Each solution leaves its page number behind, and is headed by the exercise that it follows.
local function solutions_at_back(document)
  local back, count, exercise = pandoc.Blocks({}), 0, nil
  local function move(content)
    count = count + 1
    local asked, solved = "kde-asked-" .. count, "kde-solved-" .. count
    local name = exercise and pandoc.Cite("@" .. exercise, { pandoc.Citation(exercise, "AuthorInText") }) or "The question"
    back:extend({
      typst("#block(above: 1.6em, sticky: true)[#metadata(none) <" .. solved .. ">"),
      pandoc.Plain({ pandoc.Strong(name), pandoc.RawInline("typst", ", on page " .. page_of(asked)) }),
      typst("]"),
    })
    back:extend(content)
    return "#metadata(none) <" .. asked .. "> #text(size: 9pt, fill: luma(90))[Solution on page " .. page_of(solved) .. ".]"
  end
  document = document:walk({
    traverse = "topdown",
    Header = function(header) exercise = header.level > 2 and exercise or nil end,
    Span = function(span)
      if span.classes:includes("solution") then return pandoc.RawInline("typst", move({ pandoc.Para(span.content) })), false end
    end,
    Div = function(div)
      if div.identifier:match("^exr%-") then exercise = div.identifier end
      if div.classes:includes("solution") then return typst("#block(above: 0.8em, below: 1.7em)[" .. move(div.content) .. "]"), false end
    end,
  })
  if count > 0 then document.blocks:extend({ typst("#solutions-heading") } .. back) end
  return document
end

return function(document)
  if not common.holds(pandoc.Div(document.blocks), "Div", function(div) return div.identifier == "refs" end) then
    document.meta["reference-section-title"] = "References" -- they come last, having no place of their own
  end
  return solutions_at_back(without_dead_links(in_print(document)))
end
