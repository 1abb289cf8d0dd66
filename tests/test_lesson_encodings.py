"""A lesson file goes through the same decoder as every other file."""

import pytest

from transformer import InputError
from transformer.page.teaching.reading import read


@pytest.mark.parametrize("title", ["Week 3", "第三周：注意力机制"])
def test_a_stray_byte_is_refused_with_its_place(title):
    content = f'title = "{title}"\n[[step]]\n'.encode() + b'title = "\x81"\n'
    with pytest.raises(InputError, match=r"line 3 has a byte .*0x81, at character 10"):
        read(content, "week.toml")
