"""Web servers on loopback, each for the length of a `with` block, and what Chromium shows of their pages."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

APACHE_MODULES, TOMCAT = Path("/usr/lib/apache2/modules"), Path("/usr/share/tomcat10")
APACHE_CONFIGURATION = """
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
User #65534
Group #65534
PidFile pid
ErrorLog errors
KeepAlive Off
TypesConfig /dev/null
AddType text/html .html .shtml
AddType text/plain .txt
AddType text/css .css
AddType text/javascript .js
AddType image/gif .gif
AddType application/xhtml+xml .xhtml
AddOutputFilter INCLUDES .shtml
AddHandler application/x-httpd-php .php
AddHandler cgi-script .cgi
php_admin_flag opcache.enable off
Header set Cache-Control no-store
DocumentRoot {root}
<Directory {root}>
  AllowOverride All
  Options +ExecCGI +Includes
</Directory>
"""
NGINX_CONFIGURATION = """
daemon off;
master_process off;
pid pid;
events {}
http {
  include /etc/nginx/mime.types;
  access_log off;
  add_header Cache-Control no-store;
  client_body_temp_path .; fastcgi_temp_path .; proxy_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
  %s
}
"""
TOMCAT_SERVER = """<Server port="-1"><Service name="a"><Connector address="127.0.0.1" port="{port}"/>
<Engine name="a" defaultHost="a"><Host name="a" appBase="{root}" autoDeploy="false"/></Engine></Service></Server>"""
TOMCAT_SERVLETS = """<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
<servlet><servlet-name>a</servlet-name><servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class></servlet>
<servlet><servlet-name>jsp</servlet-name><servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class></servlet>
<servlet-mapping><servlet-name>a</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
<servlet-mapping><servlet-name>jsp</servlet-name><url-pattern>*.jsp</url-pattern></servlet-mapping>
<mime-mapping><extension>html</extension><mime-type>text/html</mime-type></mime-mapping></web-app>"""

LOOK = """
const styled = document.getElementById("styled"), lefts = [];
for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode();) {
  const node = walker.currentNode, range = new Range();
  for (const letter of node.data.matchAll(/\\p{sc=Hebrew}/gu)) {
    range.setStart(node, letter.index);
    range.setEnd(node, letter.index + 1);
    lefts.push(Math.round(range.getBoundingClientRect().left));
  }
}
return {
  status: performance.getEntriesByType("navigation")[0].responseStatus,
  text: [document.title, document.body.innerText, styled && getComputedStyle(styled, "::after").content],
  images: [...document.images].map(image => image.naturalWidth),
  background: getComputedStyle(document.body).backgroundImage,
  hebrew: lefts,
  encoding: document.characterSet,
  links: [...document.links].map(link => link.href),
}"""


# The browser decodes and parses these as it does pages, but loads no pictures and lays nothing out.
TEXTS = """
const [urls, done] = arguments, texts = [];
const load = url => new Promise(resolve => {
  const request = Object.assign(new XMLHttpRequest(), {responseType: "document"});
  request.onloadend = () => resolve(request.status == 200 ? request.response?.body.textContent ?? "" : null);
  request.open("GET", url);
  request.send();
});
(async () => { for (const url of urls) texts.push(await load(url)); done(texts); })();"""


def texts(browser, urls):
    """Of many pages on the host that the browser is at; None for a failure."""
    return browser.execute_async_script(TEXTS, urls)


def look(browser, url):
    """With #submit, the page that the first form leads to."""
    browser.get(url.removesuffix("#submit"))
    if url.endswith("#submit"):
        browser.execute_script("window.isOld = true; document.forms[0].submit()")
        while browser.execute_script("return window.isOld || document.readyState != 'complete'"):
            time.sleep(0.02)
    return browser.execute_script(LOOK)


def shown(page):
    return page["status"], page["text"], page["images"], page["background"], page["hebrew"]


@contextlib.contextmanager
def public_folder():
    """One that a server can read after it has given up root."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        yield Path(scratch)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, port, home):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    # Apache signals its whole process group when it stops.
    with (
        (home / "output").open("wb") as output,
        subprocess.Popen(command, cwd=home, stdout=output, stderr=output, process_group=0) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while True:
                assert server.poll() is None and time.monotonic() < deadline, (home / "output").read_text()
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


@contextlib.contextmanager
def apache(root):
    php = next(APACHE_MODULES.glob("libphp*.so"), None)
    if not php:
        pytest.skip("needs apache2-bin and PHP's module")
    names = ["mpm_prefork", "authz_core", "mime", "alias", "include", "headers", "cgi", "env", "charset_lite"]
    loads = [f"LoadModule {name}_module {APACHE_MODULES}/mod_{name}.so" for name in names]
    port = free_port()
    with public_folder() as home:
        lines = [*loads, f"LoadModule php_module {php}", APACHE_CONFIGURATION.format(root=root, port=port)]
        (home / "httpd.conf").write_text("\n".join(lines))
        with running(["/usr/sbin/apache2", "-d", home, "-f", "httpd.conf", "-DFOREGROUND"], port, home) as url:
            yield url


@contextlib.contextmanager
def nginx(root):
    """Its server block is the file in the site's `sites-available`."""
    port = free_port()
    block = next((root / "sites-available").iterdir()).read_text()
    with public_folder() as home:
        block = block.replace("@PORT@", str(port)).replace("@ROOT@", str(root))
        (home / "nginx.conf").write_text(NGINX_CONFIGURATION % block)
        with running(["/usr/sbin/nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"], port, home) as url:
            yield url


@contextlib.contextmanager
def tomcat(root):
    """Each folder in `root` is an application."""
    if not TOMCAT.exists():
        pytest.skip("needs tomcat10-common")
    port = free_port()
    with public_folder() as home:
        (home / "conf").mkdir()
        (home / "conf/server.xml").write_text(TOMCAT_SERVER.format(root=root, port=port))
        (home / "conf/web.xml").write_text(TOMCAT_SERVLETS)
        (home / "conf/context.xml").write_text('<Context><JarScanner scanClassPath="false"/></Context>')
        command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Dcatalina.base={home}"]
        command += ["-cp", f"{TOMCAT}/bin/bootstrap.jar:{TOMCAT}/bin/tomcat-juli.jar:{TOMCAT}/lib/*"]
        with running([*command, "org.apache.catalina.startup.Bootstrap", "start"], port, home) as url:
            yield url
