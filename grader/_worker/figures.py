"""Run a plot function out of sight, and describe what it drew in data coordinates."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any

import numpy as np

MOST_TONES = 12  # with more, a shading is a smooth gradient and marks no boundary
MOST_VERTICES = 20_000  # of one curve or group
SMALLEST_GRID = 400  # so many markers on a full grid are a shading, not data
PICTURE_PIXELS = 480
MOST_PICTURES = 4


def capture(draw: Callable[[], object], render: bool) -> dict[str, Any]:
    """Call `draw`, and return its "groups" of like markers, its "curves" and a "png" or None.

    Groups and curves are (k, 2) arrays; a row of nan is a gap in a curve. pyplot is left as it was.
    """
    recording = _Recording(render)
    with warnings.catch_warnings(), _private_pyplot(recording):
        warnings.simplefilter("ignore")
        draw()
        with np.errstate(all="ignore"):
            for figure in recording.figures:
                for axes in figure.axes:
                    recording.keep(axes)
    return {"groups": recording.groups, "curves": recording.curves, "png": recording.png()}


class _Recording:
    def __init__(self, render: bool) -> None:
        self.render = render
        self.figures: list[Any] = []
        self.groups: list[Any] = []
        self.curves: list[Any] = []
        self.pictures: dict[Any, Any] = {}

    def keep(self, axes: Any) -> None:
        """Record the axes as they are now, because the drawing is over or about to be wiped."""
        figure = axes.figure.figure  # past any subfigure
        if figure not in self.figures or not axes.has_data():
            return
        if axes.name != "3d" and axes.get_label() != "<colorbar>":
            groups, curves = _read(axes)
            self.groups += map(_thinned, groups)
            self.curves += (_thinned(curve) for curve in curves if len(curve) > 1)
        if self.render and figure not in self.pictures and len(self.pictures) < MOST_PICTURES:
            self.pictures[figure] = _picture(figure)
        for inset in axes.child_axes:
            self.keep(inset)

    def png(self) -> bytes | None:
        """The figures, one below another."""
        from PIL import Image

        pictures = [picture for picture in self.pictures.values() if picture is not None]
        if not pictures:
            return None
        size = max(p.width for p in pictures), sum(p.height for p in pictures)
        sheet, top = Image.new("RGB", size, "white"), 0
        for picture in pictures:
            sheet.paste(picture, (0, top), picture)
            top += picture.height
        file = io.BytesIO()
        sheet.save(file, "png", compress_level=3)
        return file.getvalue()


@contextmanager
def _private_pyplot(recording: _Recording) -> Iterator[None]:
    """A pyplot with no open figures, no screen and no files, that reports to `recording`."""
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    create, clear, save, switch = Figure.__init__, Axes.clear, Figure.savefig, plt.switch_backend

    def create_and_note(figure: Any, *args: Any, **options: Any) -> None:
        create(figure, *args, **options)
        recording.figures.append(figure)

    def keep_and_clear(axes: Any) -> None:
        if getattr(axes, "_children", None):  # new axes clear themselves before they are whole
            recording.keep(axes)
        clear(axes)

    def save_to_memory_only(figure: Any, fname: Any, **options: Any) -> None:
        if not isinstance(fname, str | os.PathLike):
            save(figure, fname, **options)

    def new_manager(number: int, *args: Any, FigureClass: Any = Figure, **options: Any) -> Any:
        return FigureCanvasAgg.new_manager(FigureClass(*args, **options), number)

    def nothing(*args: Any, **options: Any) -> None:
        pass

    # Really switching the backend there and back would disturb a notebook's own display hooks.
    backend = SimpleNamespace(
        FigureCanvas=FigureCanvasAgg,
        new_figure_manager=new_manager,
        draw_if_interactive=nothing,
        show=lambda *args, **options: plt.close("all"),
    )
    replacements = [
        (plt, "_get_backend_mod", lambda: backend),
        (plt, "switch_backend", lambda name: None if isinstance(name, str) else switch(name)),
        (Gcf, "figs", type(Gcf.figs)()),
        (Axes, "clear", keep_and_clear),
        (Figure, "__init__", create_and_note),
        (Figure, "savefig", save_to_memory_only),
        (Figure, "show", nothing),
    ]
    if not recording.render:
        replacements.append((Figure, "tight_layout", nothing))  # slow, and moves no data
    with plt.rc_context({"interactive": False}), ExitStack() as undo:
        for owner, name, replacement in replacements:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        undo.callback(plt.close, "all")
        yield


def _picture(figure: Any) -> Any:
    from matplotlib.backends.backend_agg import RendererAgg
    from PIL import Image

    width, height = figure.get_size_inches()
    dpi = figure.dpi
    try:
        figure.dpi = PICTURE_PIXELS / max(width / 2, height, min(width, 6.4))
        renderer: Any = RendererAgg(int(width * figure.dpi), int(height * figure.dpi), figure.dpi)
        figure.draw(renderer)
        return Image.fromarray(np.array(renderer.buffer_rgba()))
    except Exception:  # such as bad LaTeX in a label: the data can be judged without a picture
        return None
    finally:
        figure.dpi = dpi


def _read(axes: Any) -> tuple[list[Any], list[Any]]:
    """The groups of like markers, and the curves, of one axes."""
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.colors import to_rgba
    from matplotlib.contour import ContourSet

    axes.get_xlim(), axes.get_ylim()  # settles the view, which axline and axhline span
    looks: dict[object, list[Any]] = {}
    curves: list[Any] = []

    def visible(artists: Any) -> list[Any]:
        return [a for a in artists if a.get_visible() and not np.array_equal(a.get_alpha(), 0)]

    def in_data(transform: Any, vertices: Any) -> Any:
        vertices = np.ma.filled(np.ma.asarray(vertices, dtype=float), np.nan)
        return (transform - axes.transData).transform(vertices)

    def outline(transform: Any, path: Any) -> Any:
        return in_data(transform, _flattened(path))

    for line in visible(axes.lines):
        vertices = in_data(line.get_transform(), line.get_xydata())
        if line.get_linestyle() != "None":
            curves.append(vertices)
        if str(line.get_marker()).lower() not in ("none", "", " "):
            colours = to_rgba(line.get_markerfacecolor()), to_rgba(line.get_markeredgecolor())
            look = str(line.get_marker()), line.get_markersize(), colours
            looks.setdefault(look, []).extend(vertices)
    curves += (outline(patch.get_transform(), patch.get_path()) for patch in visible(axes.patches))
    for image in visible(axes.images):
        curves += _borders(_pixel_centres(image), image)
    for artist in visible(axes.collections):
        if isinstance(artist, QuadMesh):
            corners = np.asarray(artist.get_coordinates())
            shaded = corners.shape[:2] == np.shape(artist.get_array())[:2]
            centres = corners if shaded else (corners[1:, 1:] + corners[:-1, :-1]) / 2
            curves += _borders(centres, artist)
        elif isinstance(artist, PathCollection):
            points = in_data(artist.get_offset_transform(), artist.get_offsets())
            if (order := _grid_order(points)) is not None:
                curves += _borders(points[order], artist, order)
                continue
            for look, point in zip(_marker_looks(artist, len(points)), points, strict=True):
                looks.setdefault(look, []).append(point)
        elif not isinstance(artist, ContourSet) or len(artist.levels) <= MOST_TONES:
            curves += (outline(artist.get_transform(), path) for path in artist.get_paths())
    return [np.array(points) for points in looks.values() if points], curves


def _flattened(path: Any) -> Any:
    """A path as straight segments, with a row of nan wherever the pen lifts."""
    vertices, codes = path.vertices, path.codes
    if codes is None or not len(codes):
        return vertices
    if np.isin(codes, (path.CURVE3, path.CURVE4)).any():
        along = np.linspace(0, 1, 9)
        gap = np.full((1, 2), np.nan)
        return np.vstack(
            [gap if code == path.MOVETO else arc(along) for arc, code in path.iter_bezier()]
        )
    starts = codes == path.MOVETO
    latest_start = np.maximum.accumulate(np.where(starts, np.arange(len(codes)), 0))
    closed = np.where((codes == path.CLOSEPOLY)[:, None], vertices[latest_start], vertices)
    return np.insert(closed, np.flatnonzero(starts)[1:], np.nan, axis=0)


def _marker_looks(markers: Any, count: int) -> list[object]:
    markers.update_scalarmappable()
    shapes = [path.vertices.tobytes() for path in markers.get_paths()]
    faces, edges = (list(map(tuple, c)) for c in (markers.get_facecolor(), markers.get_edgecolor()))
    traits = [trait for trait in (shapes, list(markers.get_sizes()), faces, edges) if trait]
    return [tuple(trait[i % len(trait)] for trait in traits) for i in range(count)]


def _grid_order(points: Any) -> Any:
    """Indices that arrange the points as a grid, if that is what they are."""
    columns, rows = (len(np.unique(values)) for values in points.T)
    if len(points) < SMALLEST_GRID or min(rows, columns) < 2 or rows * columns != len(points):
        return None
    return np.lexsort(points.T).reshape(rows, columns)


def _pixel_centres(image: Any) -> Any:
    left, right, bottom, top = image.get_extent()
    rows, columns = image.get_array().shape[:2]
    first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
    x = np.linspace(left, right, 2 * columns + 1)[1::2]
    y = np.linspace(first, last, 2 * rows + 1)[1::2]
    return np.stack(np.meshgrid(x, y), axis=-1)


def _borders(centres: Any, artist: Any, order: Any = ...) -> list[Any]:
    """The outline of each region of one colour, in a grid of coloured cells."""
    from contourpy import contour_generator

    if min(centres.shape[:2]) < 2:
        return []
    if artist.get_array() is None:
        colours = artist.get_facecolor() * 255
    else:
        colours = artist.to_rgba(artist.get_array(), bytes=True)
    tones = np.ascontiguousarray(colours, dtype=np.uint8).view(np.uint32).ravel()
    distinct = np.unique(tones)
    if tones.size != centres[..., 0].size or len(distinct) > MOST_TONES:
        return []
    tones = tones[order].reshape(centres.shape[:2])
    x, y = centres[..., 0], centres[..., 1]
    return [line for tone in distinct for line in contour_generator(x, y, tones == tone).lines(0.5)]


def _thinned(vertices: Any) -> Any:
    kept = np.linspace(0, len(vertices) - 1, min(len(vertices), MOST_VERTICES)).round()
    return np.asarray(vertices, dtype=float)[kept.astype(int)]
