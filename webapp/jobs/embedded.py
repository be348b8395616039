"""The broker that needs no server: kombu's SQLAlchemy transport, on a SQLite file of its own."""

from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

from webapp import home


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        home.reserve(home.BROKER)
        url = URL.create("sqlite", database=str(home.BROKER))
        engine = create_engine(url, max_overflow=-1, connect_args={"timeout": 30})
        event.listen(engine, "connect", _configure)
        return engine

    # Processes that start together would race to create the tables and the queues.

    def _open(self) -> Any:
        with home.lock("broker"):
            return super()._open()

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        with home.lock("queues"):
            super()._new_queue(queue, **kwargs)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """The base class only hides a message that it has delivered."""
        message = super()._get(queue)
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return message


def _configure(connection: Any, record: object) -> None:
    # A message lost in a power cut is published again, so no write needs to wait for the disk.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")


class Transport(sqlalchemy.Transport):
    Channel = Channel
    connection_errors = (OperationalError,)
    # As a transport option, this would be passed on to `create_engine` and refused.
    polling_interval = 0.1
