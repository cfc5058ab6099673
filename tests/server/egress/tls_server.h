#pragma once

#include <netinet/in.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace sandglass::egress {

// Accepts one TLS connection on loopback, with a new self-signed certificate for `name`. It sends
// `response` and hangs up, or, if that is empty, stays silent until the client does. If it
// `stalls`, it sends that to any number of connections instead, and keeps them open.
class TlsServer {
 public:
  TlsServer(const std::string& name, std::string response, bool stalls = false)
      : response_(std::move(response)) {
    std::signal(SIGPIPE, SIG_IGN);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    if (bind(listener_, reinterpret_cast<sockaddr*>(&address), size) != 0) std::abort();
    listen(listener_, SOMAXCONN);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    port_ = ntohs(address.sin_port);
    MakeCertificate(name);
    thread_ = std::thread([this, stalls] { stalls ? ServeAndStall() : Serve(); });
  }

  ~TlsServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
    std::filesystem::remove(certificate_file());
  }

  uint16_t port() const { return port_; }
  std::string certificate_file() const {
    return std::filesystem::temp_directory_path() / ("egress-" + std::to_string(port_) + ".pem");
  }
  // Waits for the bytes that the client sent.
  std::string Request() { return request_.get_future().get(); }

 private:
  void MakeCertificate(const std::string& name) {
    EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519");
    X509* certificate = X509_new();
    X509_gmtime_adj(X509_getm_notBefore(certificate), -60);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    X509_NAME* subject = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
    X509_set_issuer_name(certificate, subject);
    X509_sign(certificate, key, nullptr);
    SSL_CTX_use_certificate(context_.get(), certificate);
    SSL_CTX_use_PrivateKey(context_.get(), key);
    BIO* file = BIO_new_file(certificate_file().c_str(), "w");
    PEM_write_bio_X509(file, certificate);
    BIO_free(file);
    X509_free(certificate);
    EVP_PKEY_free(key);
  }

  void Serve() {
    const int connection = accept(listener_, nullptr, nullptr);
    if (connection < 0) return;
    SSL* ssl = SSL_new(context_.get());
    SSL_set_fd(ssl, connection);
    if (SSL_accept(ssl) == 1) {
      request_.set_value(Read(ssl));
      if (response_.empty()) Read(ssl);
      SSL_write(ssl, response_.data(), static_cast<int>(response_.size()));
    }
    SSL_free(ssl);
    close(connection);
  }

  void ServeAndStall() {
    std::vector<int> connections;
    for (int connection = 0; (connection = accept(listener_, nullptr, nullptr)) >= 0;) {
      connections.push_back(connection);
      SSL* ssl = SSL_new(context_.get());
      SSL_set_fd(ssl, connection);
      if (SSL_accept(ssl) == 1)
        SSL_write(ssl, response_.data(), static_cast<int>(response_.size()));
      SSL_free(ssl);
    }
    for (const int connection : connections) close(connection);
  }

  // One TLS record, which holds a small request whole.
  static std::string Read(SSL* ssl) {
    char bytes[16384];
    return std::string(bytes, std::max(SSL_read(ssl, bytes, sizeof bytes), 0));
  }

  const std::string response_;
  const int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  uint16_t port_ = 0;
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_{SSL_CTX_new(TLS_server_method()),
                                                              SSL_CTX_free};
  std::promise<std::string> request_;
  std::thread thread_;
};

}  // namespace sandglass::egress
