"""Each way to install, with pip, into an empty environment that is used outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging

# Only the packaging is on trial here, and unoptimised builds of joined files are much quicker.
UNOPTIMISED = {
    "SKBUILD_CMAKE_BUILD_TYPE": "None",
    "CMAKE_ARGS": "-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
}

USE = """
import importlib.metadata, pathlib, kuhn
assert kuhn.linear_sum_assignment([[4, 1], [2, 8]])[1].tolist() == [1, 0]
assert kuhn.__version__ == importlib.metadata.version("kuhn")
package = pathlib.Path(kuhn.__file__).parent
assert package.is_relative_to(pathlib.Path.cwd())
assert (package / "py.typed").exists() and (package / "_host.pyi").exists()
assert not list(package.glob("_standin*"))
print(kuhn.get_include())
"""


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def without_nvcc():
    folders = [folder for folder in os.get_exec_path() if not shutil.which("nvcc", path=folder)]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
    return variables | UNOPTIMISED | {"PATH": os.pathsep.join(folders)}


def install(source, folder):
    """Returns a function that runs a program in the new environment."""
    venv.create(folder / "venv")
    python = folder / "venv" / "bin" / "python"
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-compile", source, cwd=folder, env=without_nvcc())
    return lambda program: run(python, "-I", "-c", program, cwd=folder, env=without_nvcc())


@pytest.fixture(scope="module")
def sdist(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "-m", "build", "--sdist", "--outdir", folder, repository)
    (archive,) = folder.iterdir()
    return archive


def test_the_checkout_builds_for_the_cpu_without_nvcc(repository, tmp_path):
    python = install(repository, tmp_path)
    headers = Path(python(USE))
    assert (headers / "kuhn" / "kuhn.cuh").exists()
    program = "#include <kuhn/kuhn.hpp>"
    run("c++", "-std=c++17", "-fsyntax-only", f"-I{headers}", "-xc++", "-", input=program)
    with pytest.raises(AssertionError, match=r"no CUDA support(.|\n)*put nvcc on PATH"):
        python("import kuhn._device; kuhn._device.back_end()")


def test_an_sdist_installs(sdist, tmp_path):
    install(sdist, tmp_path)(USE)


def test_a_git_url_installs(repository, tmp_path):
    if not (repository / ".git").exists():
        pytest.skip("this is not a git checkout")
    install(f"git+{repository.as_uri()}", tmp_path)(USE)


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_a_wheel_with_cuda_needs_no_nvcc_driver_or_torch(sdist, tmp_path):
    variables = os.environ | UNOPTIMISED | {"CUDAARCHS": "80-real"}
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", sdist, cwd=tmp_path, env=variables)
    (wheel,) = tmp_path.glob("*.whl")
    python = install(wheel, tmp_path)
    python(USE)
    libraries = run("ldd", python("import kuhn._cuda; print(kuhn._cuda.__file__)"))
    assert "libstdc++" in libraries
    assert "libcuda" not in libraries
    assert "libtorch" not in libraries
