// The names of well-known ports and protocols.
#include "channel.h"
#include <netdb.h>

#define COUNT(array) (sizeof array / sizeof *array)

static const struct {
  char name[12];
  uint16_t port;
} services[] = {
    {"echo", 7},     {"discard", 9}, {"daytime", 13}, {"ftp", 21},    {"ssh", 22},         {"telnet", 23}, {"smtp", 25},   {"time", 37},
    {"whois", 43},   {"domain", 53}, {"tftp", 69},    {"gopher", 70}, {"finger", 79},      {"http", 80},   {"www", 80},    {"pop3", 110},
    {"nntp", 119},   {"ntp", 123},   {"imap", 143},   {"snmp", 161},  {"irc", 194},        {"ldap", 389},  {"https", 443}, {"submission", 587},
    {"imaps", 993},  {"pop3s", 995}, {"socks", 1080}, {"ircd", 6667}, {"http-alt", 8080},
};

static char *no_aliases[1];

// Finds a service by its name, or without one by its port.
static struct servent *find_service(const char *name, int port, const char *protocol) {
  static struct servent found;
  int is_udp = protocol && strcmp(protocol, "udp") == 0;
  if (protocol && !is_udp && strcmp(protocol, "tcp") != 0) return NULL;
  for (size_t i = 0; i < COUNT(services); i++) {
    if (name ? strcmp(name, services[i].name) != 0 : port != htons(services[i].port)) continue;
    found = (struct servent){(char *)services[i].name, no_aliases, htons(services[i].port), is_udp ? "udp" : "tcp"};
    return &found;
  }
  return NULL;
}

__EMTERP_DEFAULT struct servent *getservbyname(const char *name, const char *protocol) { return find_service(name, 0, protocol); }
__EMTERP_DEFAULT struct servent *getservbyport(int port, const char *protocol) { return find_service(NULL, port, protocol); }

static struct protoent *find_protocol(const char *name, int number) {
  static struct protoent protocols[] = {
      {"ip", no_aliases, IPPROTO_IP},   {"icmp", no_aliases, IPPROTO_ICMP}, {"tcp", no_aliases, IPPROTO_TCP},
      {"udp", no_aliases, IPPROTO_UDP}, {"ipv6", no_aliases, IPPROTO_IPV6},
  };
  for (size_t i = 0; i < COUNT(protocols); i++) {
    if (name ? strcasecmp(name, protocols[i].p_name) == 0 : number == protocols[i].p_proto) return &protocols[i];
  }
  return NULL;
}

__EMTERP_DEFAULT struct protoent *getprotobyname(const char *name) { return find_protocol(name, 0); }
__EMTERP_DEFAULT struct protoent *getprotobynumber(int number) { return find_protocol(NULL, number); }
