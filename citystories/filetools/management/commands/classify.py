import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from django.conf import settings
from django.core.management.base import CommandError

from citystories import commands
from citystories.filetools.labelled import read_labelled, split_labels
from citystories.filetools.pictures import TablePictures
from citystories.tables import write_csv
from mlcore.model import EncoderUnavailable
from mlcore.model.baselines import NETWORKS, TEXT_MODELS
from mlcore.model.choice import DEFAULT_MODEL, MODELS, predict_with
from mlcore.model.examples import Examples, Texts, decide


class Command(commands.Command):
    help = "Learn from a table's labelled rows, and print labels and probabilities for the rest."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "table", type=Path, help="id, image, title, description and labels, joined by ;"
        )
        parser.add_argument(
            "--media", type=Path, metavar="DIR", help="where the images are; default: beside TABLE"
        )
        parser.add_argument(
            "--categories", default="", metavar="a,b,c", help="default: the labels that occur"
        )
        parser.add_argument(
            "--kind", choices=("single", "multi"), help="one label or many; default: as they look"
        )
        parser.add_argument(
            "--model",
            choices=MODELS,
            default=DEFAULT_MODEL,
            metavar="NAME",
            help=f"one of {', '.join(MODELS)}",
        )
        parser.add_argument(
            "--encoder", default=settings.ENCODER, help="a name, a folder, fast, or off"
        )
        parser.add_argument(
            "--all", action="store_true", help="print labelled rows too, each predicted held out"
        )

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def handle(self, *args: Any, **options: Any) -> None:
        named = split_labels(options["categories"].replace(",", ";"))
        table = read_labelled(options["table"], categories=named, note=self.note)
        if options["kind"] == "single" and (table.labels.sum(axis=1) > 1).any():
            raise CommandError("Some rows have several labels. Use --kind multi, or keep one.")
        multi = options["kind"] == "multi" if options["kind"] else not table.looks_single
        shown = np.flatnonzero(options["all"] | ~table.is_filled)
        if not len(shown):
            self.note("Every row has labels. Empty some to have them predicted, or use --all.")
            write_csv(cast(IO[str], self.stdout), ["id", "labels", *table.categories], [])
            return

        model = options["model"]
        if model != DEFAULT_MODEL and not table.is_filled.any():
            raise CommandError(f"{model} needs labels. Fill in some, or leave out --model.")
        pictures = TablePictures(table, options["media"] or options["table"].parent, self.note)
        # Not every model reads what the encoder sees, and the encoder is a large download.
        looks = model == DEFAULT_MODEL or "-tdv" in model
        try:
            if model in NETWORKS:
                pictures.require_any()
            vectors, category_vectors, seen = pictures.look(options["encoder"] if looks else "off")
            examples = Examples(
                ids=np.array([zlib.crc32(name.encode()) for name in table.ids]),
                pictures=vectors,
                texts=Texts(table.texts, seen),
                # A colon would begin a description.
                categories=[name.replace(":", " ") for name in table.categories],
                category_vectors=category_vectors,
                labels=table.labels,
                weights=np.ones(len(table.ids), np.float32),
                multi=multi,
                open_picture=lambda row: next(iter(pictures.views(row)), None),
            )
            proba = predict_with(model, examples).proba[shown]
        except EncoderUnavailable as error:
            way_out = "--encoder off" if looks else "--model svm-td"
            raise CommandError(f"{error} To go by the text alone, use {way_out}.") from error

        names, blank = np.array(table.categories), np.isnan(proba[:, 0])
        rows = (
            [
                table.ids[row],
                ";".join(names[chosen]),
                *("" if np.isnan(p) else f"{p:.4f}" for p in ps),
            ]
            for row, chosen, ps in zip(shown, decide(proba, multi=multi), proba, strict=True)
        )
        write_csv(cast(IO[str], self.stdout), ["id", "labels", *table.categories], rows)
        if blank.any():
            self.note(f"Rows with nothing to go on ({blank.sum()}) are left empty.")
            if blank.all() and model in TEXT_MODELS:
                self.note(f"{model} reads only words that recur. Try it without --model.")
