"""Charts such as instructors write, across Vega-Lite's marks, transforms, layouts and data."""

import altair as alt
import numpy as np
import pandas as pd
import polars as pl

from kdelib import charts

rng = np.random.default_rng(3)
N = 48
SHOP = pd.DataFrame(
    {
        "price": np.r_[12.49, np.geomspace(20, 90_000, N - 1).round(2)],
        "weight": rng.gamma(3, 2, N),
        "stock": rng.integers(0, 9, N),
        "aisle": np.tile(["fruit", "bread", "tea"], N // 3),
        "sale": rng.random(N) < 0.3,
        "day": pd.date_range("2021-09-28", periods=N, freq="2D"),
        "rain": rng.normal(50, 9, N),
        "snow": rng.normal(20, 5, N),
    }
)
KEEPERS = pd.DataFrame({"aisle": ["fruit", "bread", "tea"], "floor": ["north", "south", "attic"]})
ISLANDS = {
    "type": "FeatureCollection",
    "features": [
        {
            "type": "Feature",
            "properties": {"people": 100 * i},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[3 * i, 0], [3 * i, 2], [3 * i + 2, i + 1], [3 * i, 0]]],
            },
        }
        for i in range(3)
    ],
}

shop = alt.Chart(SHOP)
dots = shop.mark_point().encode(x="weight", y="rain")
small = dots.properties(width=150, height=110)
bars = shop.mark_bar().encode(x="aisle", y="sum(stock)")
own = charts.plot(charts.points(SHOP.weight, SHOP.rain)).properties(width=150)
series = shop.mark_line().encode(x="day", y="rain")
brush, pick = alt.selection_interval(value={"x": [3, 7]}), alt.selection_point(fields=["aisle"])
least = alt.param(value=4, bind=alt.binding_range(min=0, max=9, step=1))


def table(**columns):
    return alt.Chart(pd.DataFrame(columns))


MARKS = {
    "prices as text": shop.mark_text().encode(x="weight", y="rain", text="price", tooltip="price"),
    "whole rows as tooltips": shop.mark_point(tooltip={"content": "data"}).encode(x="weight"),
    "arc": shop.mark_arc(innerRadius=30).encode(theta="sum(stock)", color="aisle"),
    "stacked area": shop.mark_area().encode(x="month(day):T", y="sum(stock)", color="aisle"),
    "bars": bars,
    "grouped bars": bars.encode(xOffset="sale", color="sale"),
    "shares": bars.encode(y=alt.Y("sum(stock)").stack("normalize"), color="sale"),
    "rounded stacks": bars.mark_bar(cornerRadiusEnd=4).encode(color="sale"),
    "boxplot": shop.mark_boxplot().encode(x="aisle", y="weight"),
    "circles": shop.mark_circle().encode(x="weight", y="rain", size="price", opacity="snow"),
    "error band": shop.mark_errorband(extent="stdev").encode(x="stock", y="rain"),
    "error bars": shop.mark_errorbar(ticks=True).encode(x="aisle", y="rain"),
    "map": alt.Chart(alt.Data(values=ISLANDS["features"]))
    .mark_geoshape()
    .encode(color="properties.people:Q")
    .project("mercator"),
    "places": shop.mark_circle().encode(longitude="weight", latitude="snow"),
    "steps": series.mark_line(interpolate="step-after", point=True),
    "ordered line": shop.mark_line().encode(x="rain", y="snow", order="day"),
    "heat map": shop.mark_rect().encode(x="stock:O", y="aisle", color="mean(rain)"),
    "rules": shop.mark_rule().encode(x="weight", y="snow", y2="rain"),
    "squares": shop.mark_square().encode(x="weight", y="aisle", color="price"),
    "ticks": shop.mark_tick().encode(x=alt.X("price").scale(type="log"), y="aisle"),
    "trail": shop.mark_trail().encode(x="day", y="rain", size="weight"),
    "wedges": dots.mark_point(shape="wedge").encode(angle="snow", shape=alt.value("wedge")),
    "a datum": dots + alt.Chart().mark_rule().encode(y=alt.datum(50)),
}

TRANSFORMS = {
    "aggregate": shop.transform_aggregate(m="median(price)", groupby=["aisle"])
    .mark_bar()
    .encode(x="m:Q", y=alt.Y("aisle").sort("-x")),
    "bin": shop.mark_bar().encode(x=alt.X("rain").bin(maxbins=12), y="count()"),
    "calculate": dots.transform_calculate(z="log(datum.price)").encode(x="z:Q"),
    "density": shop.transform_density("rain", groupby=["aisle"])
    .mark_line()
    .encode(x="value:Q", y="density:Q", color="aisle"),
    "filter": dots.transform_filter(alt.datum.price < 12.5),
    "flatten": alt.Chart(alt.Data(values=[{"k": "a", "v": [1.25, 2]}, {"k": "b", "v": [7]}]))
    .transform_flatten(["v"])
    .mark_point()
    .encode(x="v:Q", y="k:N"),
    "fold": series.transform_fold(["rain", "snow"]).encode(y="value:Q", color="key:N"),
    "impute": shop.transform_impute("rain", key="stock", groupby=["aisle"], value=0)
    .mark_point()
    .encode(x="stock", y="rain"),
    "join aggregate": dots.transform_joinaggregate(m="mean(rain)").encode(y2="m:Q").mark_rule(),
    "loess": dots + dots.transform_loess("weight", "rain").mark_line(),
    "lookup": dots.transform_lookup("aisle", alt.LookupData(KEEPERS, "aisle", ["floor"]))
    .mark_text()
    .encode(text="floor:N"),
    "pivot": shop.transform_pivot("aisle", "rain", groupby=["stock"])
    .mark_point()
    .encode(x="tea:Q", y="fruit:Q"),
    "quantile": shop.transform_quantile("price", step=0.1)
    .mark_point()
    .encode(x="prob:Q", y="value:Q"),
    "regression": dots.transform_regression("weight", "rain", method="quad").mark_line(),
    "stack": shop.transform_stack(["a", "b"], "stock", ["aisle"])
    .mark_rect()
    .encode(x="a:Q", x2="b:Q", y="aisle"),
    "time unit": shop.transform_timeunit(m="month(day)").mark_point().encode(x="m:T", y="rain"),
    "window": series.transform_window(m="mean(rain)", frame=[-3, 3]).encode(y="m:Q"),
}

LAYOUTS = {
    "columns": small.facet(column="aisle"),
    "rows": small.encode(row="sale"),
    "wrapped": small.facet("stock:O", columns=3).resolve_scale(x="independent"),
    "matrix": small.encode(x=alt.X(alt.repeat("column"), type="quantitative")).repeat(
        column=["snow", "price"]
    ),
    "repeated layers": series.encode(
        y=alt.Y(alt.repeat("layer"), type="quantitative"), color=alt.datum(alt.repeat("layer"))
    ).repeat(layer=["rain", "snow"]),
    "shared scale": (
        table(v=[1, 2]).mark_point().encode(y="v") | table(v=[50, 100]).mark_point().encode(y="v")
    ).resolve_scale(y="shared"),
    "two axes": (series + series.encode(y="price")).resolve_scale(y="independent"),
    "nested": (small | small.encode(color="aisle")) & bars.properties(title="Stock", height=80),
    "panels of Altair's": charts.panels(dots.encode(color="aisle"), bars.encode(color="aisle")),
    "a mark over Altair's": dots + charts.rule(y=51.2345),
    "Altair's in a plot": charts.plot(dots, charts.line([1.23456, 9], [40, 60]), x="w", y="r"),
    "a plot that zooms": charts.plot(charts.points(SHOP.price, SHOP.rain)).interactive(),
    "plots in a column beside a plot": (own & own) | own,
    "three plots in a row": own | own | own,
    "a plot with a subtitle": own.properties(title={"text": "Rain", "subtitle": "By weight"}),
    "configured": dots.configure_point(size=99).configure_view(continuousWidth=222),
}

DATA = {
    "dates as text": table(day=["2020-03-01", "2020-03-02", "2020-04-09"], n=[1, 2, 3])
    .mark_bar()
    .encode(x="utcmonthdate(day):O", y="n"),
    "time zones": table(t=pd.date_range("2020-01-01", periods=4, freq="h", tz="Asia/Tokyo"))
    .mark_tick()
    .encode(x="t", tooltip=alt.Tooltip("t").format("%H:%M")),
    "gaps": table(x=[1, 2, 3, 4], y=[1.5, None, np.nan, 2])
    .mark_line(point=True)
    .encode(x="x", y="y"),
    "nullable": table(n=pd.array([1, None, 3], "Int64")).mark_point().encode(x="n"),
    "ordered categories": table(s=pd.Categorical(["lo", "hi"], ["lo", "hi"], True), n=[3, 4])
    .mark_bar()
    .encode(x="s", y="n"),
    "odd names": table(**{"size [kg]": [1.5, 2], "größe": ["ü", "<b>"]})
    .mark_text()
    .encode(x=alt.X("size \\[kg\\]:Q"), text="größe"),
    "extremes": table(v=[1e-12, 3.3e-7, 2**52 + 1.0])
    .mark_text()
    .encode(y=alt.Y("v").scale(type="log"), text=alt.Text("v").format(".16g")),
    "Polars": alt.Chart(pl.DataFrame({"a": [1.001, 1.002], "b": ["p", "q"]}))
    .mark_point()
    .encode(x=alt.X("a").scale(zero=False), y="b"),
    "a sequence": alt.Chart(alt.sequence(0, 6, 0.5, as_="t"))
    .transform_calculate(s="sin(datum.t)")
    .mark_line()
    .encode(x="t:Q", y="s:Q"),
    "CSV text": alt.Chart(alt.InlineData("a,b\n1,2.5\n2,7", format={"type": "csv"}))
    .mark_point()
    .encode(x="a:Q", y="b:Q"),
    "a brush": small.add_params(brush) | bars.transform_filter(brush),
    "a picked colour": dots.add_params(pick).encode(
        color=alt.when(pick).then("aisle").otherwise(alt.value("grey"))
    ),
    "a bound slider": dots.add_params(least).transform_filter(alt.datum.stock >= least),
    "a name like ours": dots.add_params(alt.param("frame", 80)).mark_point(size=alt.expr("frame")),
}

GALLERY = MARKS | TRANSFORMS | LAYOUTS | DATA
