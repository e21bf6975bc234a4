#!/bin/sh
# From a fresh Debian 12 or Ubuntu 24.04 server to HTTPS. Run it again to upgrade.
set -eu

fail() { echo "$1" >&2; exit 1; }
domain=${1:-}
case $domain in
    *[!a-z0-9.-]*) fail "Give only the name, in lower case, such as stories.example.org." ;;
    ?*.?*) ;;
    *) fail "Usage: sudo sh deploy/install.sh stories.example.org" ;;
esac
[ "$(id -u)" = 0 ] || fail "Put sudo in front of this command."
getent hosts "$domain" >/dev/null ||
    fail "$domain is not known yet. Point it at this server, and try again in an hour."
source=$(cd "$(dirname "$0")/.." && pwd)
caddyfile=/etc/caddy/Caddyfile
if [ -e $caddyfile ] && [ ! -e /etc/citystories.env ]; then
    fail "This server already runs Caddy for something else. Use a fresh one."
fi

if [ ! -e /etc/citystories.env ]; then
    install -m 600 /dev/null /etc/citystories.env
    cat >/etc/citystories.env <<EOF
# After a change: sudo systemctl restart citystories
CITYSTORIES_HOME=/var/lib/citystories
CITYSTORIES_BACKUPS=/var/backups/citystories
CITYSTORIES_URL=https://$domain
CITYSTORIES_LOG_FORMAT=json
#CITYSTORIES_TIME_ZONE=Europe/Zurich
#CITYSTORIES_EMAIL_URL=smtp+tls://name:password@mail.example.org:587
#CITYSTORIES_EMAIL_FROM=stories@example.org
EOF
fi
sed -i "s|^CITYSTORIES_URL=.*|CITYSTORIES_URL=https://$domain|" /etc/citystories.env

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y caddy curl python3-venv unattended-upgrades
id citystories >/dev/null 2>&1 ||
    useradd --system --home-dir /var/lib/citystories --shell /usr/sbin/nologin citystories
install -d -m 700 -o citystories -g citystories /var/lib/citystories /var/backups/citystories

# Old code must not go on running among new files.
[ ! -e /etc/systemd/system/citystories.service ] || systemctl stop citystories
python3 -m venv /opt/citystories
TMPDIR=/var/tmp /opt/citystories/bin/pip install --no-cache-dir "$source"
install -m 755 "$source/deploy/citystories" /usr/local/bin/
install -m 644 "$source/deploy/citystories.service" /etc/systemd/system/
# The site cannot tell a visitor's X_Forwarded_For from the proxy's X-Forwarded-For.
printf '%s {\n\trequest_header -*_*\n\treverse_proxy 127.0.0.1:8000\n}\n' "$domain" >$caddyfile

started=$(date '+%F %T')
systemctl daemon-reload
systemctl enable citystories caddy
systemctl restart citystories caddy
echo "Waiting for the site and its certificate…"
answers() { curl -fs -o /dev/null --max-time 10 --retry "$1" --retry-delay 5 --retry-all-errors "$2"; }
answers 120 http://127.0.0.1:8000/readyz ||
    fail "The site has not started. This says why: sudo journalctl -u citystories -n 50"
journalctl -u citystories --since "$started" -o cat | grep "Create the admin" | tail -n 1
answers 24 "https://$domain/readyz" ||
    fail "The site runs, but HTTPS does not. Check that $domain points here, and that ports 80 and 443 are open."
echo "City-Stories is running at https://$domain/ and starts with the server."
